"""Background jobs, as real processes."""

import shutil

from sumcurve.corpora.options import ReadOptions
from sumcurve.home import Home
from sumcurve.library import jobs, runs, training
from sumcurve.library.options import RunOptions
from sumcurve.library.planning.proposal import create_run, propose
from sumcurve.systems.trained import model_names
from tests.support import NEWS, wait_until


def train(name, source, folder=None):
    arguments = {"name": name, "source": str(source), "options": ReadOptions(language="en")}
    jobs.start_job(Home.current(), training.train_background, name, folder=folder, **arguments)


def test_a_job_ends_with_its_message_and_without_its_uploads():
    home = Home.current()
    folder = jobs.new_job_folder(home)
    shutil.copytree(NEWS.parent, folder / jobs.UPLOADS, ignore=lambda _, n: {*n} - {NEWS.name})
    train("good", folder / jobs.UPLOADS / NEWS.name, folder)
    train("bad", "missing.csv")
    wait_until(lambda: all(job.state != jobs.WORKING for job in jobs.list_jobs(home)))
    ended = {job.name: job for job in jobs.list_jobs(home)}
    assert ended["good"].state == jobs.DONE and "4 pairs" in ended["good"].message
    assert ended["bad"].state == jobs.FAILED and "missing.csv" in ended["bad"].message
    wait_until(lambda: not (folder / jobs.UPLOADS).exists())
    assert model_names(home) == ["good"]


def test_a_run_is_a_job_that_leaves_no_record(towns, db):
    home = Home.current()
    options = RunOptions(corpus="towns", systems=["lead"], noises=["none"])
    runs.start_detached_run(home, create_run(db, propose(home, db, options)))
    assert not jobs.list_jobs(home)
    wait_until(lambda: not list(home.jobs.glob("job-*")))
    assert runs.progress_label(runs.get_run(db, 1)) == "Finished, 3 of 3 summaries"
