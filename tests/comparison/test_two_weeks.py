"""The weekly review as a team does it: real commands, real workers and a real browser."""

import os
import re
import shlex
import subprocess

from tests.browser import button, go_to, settle
from tests.comparison.made_up import topic, write_lines
from tests.support import ROOT, SUMCURVE

GOOD = "def summarize(documents, budget):\n    return range(4)\n"
WORSE = "def summarize(documents, budget):\n    return documents[0][-1].split()[0]\n"
PROMPTED = """
from pathlib import Path
def summarize(documents, budget):
    words = int(Path(__file__).with_name("prompt.txt").read_text())
    return " ".join(" ".join(documents[0]).split()[:words])
"""
CONFIG = """
corpus = "news"
systems = ["ours=my_system:summarize", "lead"]
noises = ["word-errors=0.2"]
words = 16
jobs = 1
"""


def documented(language):
    page = (ROOT / "docs/guides/weekly.md").read_text(encoding="utf-8")
    return re.search(f"(?s)```{language}\n(.*?)```", page)[1]


def test_the_guides_commands_and_its_ci_job_run(tmp_path, program):
    (project := tmp_path / "project").mkdir()
    (project / "review.toml").write_text(documented("toml").replace("30", "12") + "jobs = 1\n")
    (project / "my_system.py").write_text(PROMPTED)
    (project / "prompt.txt").write_text("60")
    bash, _ = program("bash"), program("git")

    def shell(script):
        line = [bash, "-ec", f'sumcurve() {{ {shlex.join(SUMCURVE)} "$@"; }}\n{script}']
        paths = {"PYTHONPATH": str(ROOT)}
        return subprocess.run(
            line, cwd=project, env=os.environ | paths, capture_output=True, text=True
        )

    weekly = shell(documented("sh"))
    assert weekly.returncode == 0 and "No regression found" in weekly.stdout, weekly.stderr
    commit = "git -c user.name=test -c user.email=test@example.invalid commit -qm main"
    shell(f"git init -q; git add *.*; {commit}; git update-ref refs/remotes/origin/main HEAD")
    (project / "prompt.txt").write_text("2")
    job = shell(documented("bash"))
    assert job.returncode == 3, job.stderr
    assert "**Regression: ours (pull request) is worse" in (project / "comment.md").read_text(
        "utf-8"
    )


def test_two_weeks(tmp_path, monkeypatch, sumcurve, visit):
    from playwright.sync_api import expect

    def succeeds(*arguments, code=0):
        result = sumcurve(*arguments)
        assert result.code == code, result.err
        return result

    def week(number, topics, system):
        rows = [topic(n, source="blog" if n % 2 else "wire") for n in topics]
        succeeds("corpus", "add", f"news-{number}", write_lines(tmp_path / "news.jsonl", rows))
        (tmp_path / "review.toml").write_text(CONFIG.replace("news", f"news-{number}"))
        (tmp_path / "my_system.py").write_text(system)
        succeeds("run", "--config", tmp_path / "review.toml", "--name", f"week-{number}")

    week(1, range(20), GOOD)
    succeeds("baseline", "week-1")
    week(2, range(29, -1, -1), WORSE)
    gate = "--against-run", "week-1", "--fail-on-regression"
    succeeds("compare", "week-2", "--system", "lead", "--against", "lead", *gate)
    caught = succeeds("compare", "week-2", "--system", "ours", "--against", "ours", *gate, code=3)
    assert "On the 20 topics with the same documents and references" in caught.out

    tab = visit()
    expect(tab.get_by_text("Do not ship ours (week-2): it is worse than")).to_be_visible()
    settle(tab)
    tab.locator("td.sc-worse a").first.click()
    expect(tab.get_by_text("The function's code changed.")).to_be_visible()
    expect(tab.get_by_label(re.compile(r"^ours \(week-1\), Original")).first).to_be_attached()
    settle(tab)
    button(tab, "Pin").click()
    tab.get_by_role("textbox", name="Note").fill("Ours writes one word.")
    button(tab, "Save the note").click()
    expect(tab.get_by_text("Pinned.")).to_be_visible()
    report = succeeds("export", "week-2", "--format", "html").out
    assert "Ours writes one word." in report and "Topic by topic" in report

    bundles = [tmp_path / f"week-{number}.bundle" for number in (1, 2)]
    for bundle in bundles:
        succeeds("export", bundle.stem, "--format", "bundle", "--output", bundle)
    monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / "projector"))
    old, new = (succeeds("load", bundle).last_line for bundle in bundles)
    options = "--system", "ours", "--against", "ours", "--against-run", old
    assert succeeds("compare", new, *options, "--fail-on-regression", code=3).out == caught.out
    tab = visit(f"/compare?run={new}&side={new}:ours&side={old}:ours&where=source=wire")
    expect(tab.get_by_text("Regression: ours (week-2) is worse than ours (week-1)")).to_be_visible()
    expect(tab.get_by_text("On the 10 topics with the same documents")).to_be_visible()
    settle(tab)
    tab.get_by_label(re.compile(r"^t\d+: .* against ")).first.dispatch_event("click")
    expect(tab.locator(".sc-cards .sc-card")).to_have_count(2)
    go_to(tab, "Notes")
    expect(tab.get_by_text("Ours writes one word.")).to_be_visible()
