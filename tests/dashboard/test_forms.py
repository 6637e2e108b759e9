"""The Runs and Data pages, used as a newcomer would."""

import json
import re

import pytest
from streamlit import config

from store.errors import StoreError
from sumcurve.corpora.options import FLAG
from sumcurve.corpora.summaries import read_imported
from sumcurve.dashboard.forms import starting
from sumcurve.dashboard.labels import LABELS
from sumcurve.home import Home
from sumcurve.library.corpora import corpus_names
from sumcurve.library.importing import import_summaries
from sumcurve.library.runs import execute, list_runs, plan_of
from sumcurve.systems.trained import list_models
from tests.endpoint import KEY, MODEL
from tests.pages import checked, control_named, open_page, text
from tests.support import ROOT, TOWNS, InProcess, run_now, wait_until

PATH = "Or a file or folder on this machine"
PAIRS = b"""title,text,summary,note
Rain,Rain fell all night. Roads shut.,It rained.,The roads were shut by the rain.
"""


def press(app, label):
    return checked(control_named(app.button, label).click().run())


def choose(app, action, run=1):
    return checked(app.menu_button(key=f"more-{run}").click(action).run())


def in_dialog(app, action, label):
    """Without a browser a dialog is drawn only by the click that opens it."""
    app.menu_button(key="more-1").click(action)
    return press(app, label)


def upload(app, name, content):
    return checked(app.file_uploader[0].set_value([(name, content, "text/plain")]).run())


def specs(db):
    return [system.spec for system in plan_of(list_runs(db)[0]).systems]


class Started(list):
    max_cost = None


@pytest.fixture(autouse=True)
def started(monkeypatch):
    """The ids of the runs that a form set going. None starts for real."""
    found = Started()

    def record(home, run_id, summarize, max_cost):
        found.append(run_id)
        found.max_cost = max_cost

    monkeypatch.setattr(starting, "start_detached_run", record)
    config.set_option("server.address", "127.0.0.1")
    return found


@pytest.fixture
def used(towns):
    """A home that has had its first run."""
    run_now()


@pytest.fixture
def news(tmp_path):
    """Pairs to train on that are in no corpus."""
    (path := tmp_path / "news.csv").write_bytes(PAIRS)
    return path


def test_every_flag_that_a_message_names_is_a_control():
    sources = [
        p
        for name in ("corpora", "library", "metrics", "systems")
        for p in (ROOT / "sumcurve" / name).rglob("*.py")
    ]
    quoted = re.findall(r'(?<!")"[^"\n`]*"(?!")', "".join(path.read_text() for path in sources))
    assert set(FLAG.findall(" ".join(quoted))) - set(LABELS) <= {"--scheduler"}


def test_a_deleted_corpus_is_not_replaced_by_another(used, sumcurve, started):
    app = open_page("runs", corpus="towns")
    sumcurve("corpus", "delete", "towns", "--yes")
    assert "does not exist any more" in text(press(app, "Start the run")) and not started
    checked(control_named(app.selectbox, "Corpus").select("aclsum").run())
    assert "does not exist" not in text(app)


def test_a_background_is_chosen_by_language_and_adds_no_system(used, sumcurve, db, news):
    sumcurve("train", "cpsum", "a-noticias", news, "--language", "pt")
    assert control_named(open_page("runs", corpus="towns").selectbox, "Background").value == ""
    sumcurve("train", "cpsum", "news", news)
    app = open_page("runs", corpus="towns")
    press(app, "Start the run")
    assert specs(db) == [
        "optimal",
        "random",
        "lead",
        "centroid",
        "lexrank",
        "cpsum:background=news",
    ]
    assert list_runs(db)[0].name == "Zopf et al. 2016 on towns"
    control_named(app.selectbox, "Background").select("a-noticias")
    assert "trained on another language (pt)" in text(press(app, "Start the run"))


def test_what_was_typed_survives_another_corpus_and_names_the_run(used, sumcurve, db, tmp_path):
    topics = map(json.loads, TOWNS.read_text().splitlines())
    # Not the whole documents, since an extractor is refused for topics that it was trained on.
    texts = [(topic["id"], text[1:]) for topic in topics for text in topic["documents"]]
    rows = [{"a": " ".join(text), "b": name} for name, text in texts]
    (tmp_path / "k.jsonl").write_text("\n".join(map(json.dumps, rows)))
    columns = ["--document-column", "a", "--phrase-column", "b"]
    assert sumcurve("train", "keyphrases", "mine", tmp_path / "k.jsonl", *columns).code == 0
    app = open_page("runs")
    control_named(app.multiselect, "Systems").set_value(["kp-centrality"])
    control_named(app.multiselect, "Noise").set_value(["shuffle=0.5,1"])
    control_named(app.selectbox, "Key phrases").select("mine")
    control_named(app.number_input, "Topics").set_value(2)
    control_named(app.number_input, "Budget in words").set_value(90).run()
    checked(control_named(app.selectbox, "Corpus").select("towns").run())
    press(press(app, "Use the references' 20 words"), "Start the run")
    run = list_runs(db)[0]
    assert (run.name, specs(db)) == ("towns, shuffle", ["kp-centrality:extractor=mine"])
    assert (plan_of(run).topics, plan_of(run).scoring.words) == (2, 20)


def test_an_endpoint_is_called_only_after_the_page_has_said_where_and_how_much(
    used, endpoint, db, started, sumcurve, tmp_path
):
    app = open_page("runs", corpus="towns")
    control_named(app.multiselect, "Systems").set_value(["lead"])
    control_named(app.multiselect, "Noise").set_value([])
    app.text_input(key="systems-zopf-name").input("v2")
    app.text_input(key="systems-zopf-what").input(MODEL)
    app.text_area(key="systems-zopf-text").input("Be brief: {documents}")
    checked(app.button(key="systems-zopf-add").click().run())
    shown = text(press(app, "Start the run"))
    assert (
        re.search(r"v2 will send text to .*127\.0\.0\.1.*about 3 calls", shown) and KEY not in shown
    )
    assert not started and len(list_runs(db)) == 1
    press(app, "Go ahead")
    execute(Home.current(), *started, InProcess())
    assert specs(db) == ["lead", "v2"] and all(p.startswith("Be brief") for p in endpoint.prompts)
    assert "used 3 calls" in text(open_page("runs"))
    # The spec names no folder of the server, and its config still finds the prompt.
    typed = plan_of(list_runs(db)[0]).systems[1].typed
    assert re.fullmatch(rf"v2=llm:model={MODEL}:prompt=typed-\w+\.txt", typed)
    sumcurve("export", *started, "--format", "config", "-o", tmp_path / "again.toml")
    assert "v2 needs no call" in sumcurve("run", "--config", tmp_path / "again.toml").err


def test_a_run_is_extended_scored_marked_and_started_again(used, db, started, sumcurve):
    app = choose(open_page("runs"), "Add systems, noise, seeds or topics")
    app.multiselect(key="noises-run-1").set_value(["shuffle=0.5,1"])
    in_dialog(app, "Add systems, noise, seeds or topics", "Extend")
    run = execute(Home.current(), *started, InProcess()).run
    assert (run.name, run.done) == ("towns, oversample + shuffle", 24)
    app = choose(open_page("runs"), "Add metrics")
    [field for field in app.text_input if field.label == "ROUGE flags"][-1].input("-n 1 -m")
    in_dialog(app, "Add metrics", "Score")
    execute(Home.current(), 1, InProcess(), summarize=False)
    assert "ROUGE-L" in sumcurve("export", 1).out
    app = choose(open_page("runs"), "Make it the baseline")
    assert list_runs(db)[0].is_baseline
    choose(app, "Run again with changes")
    control_named(app.number_input, "Seeds").set_value(2)
    press(app, "Start the run")
    again, first = map(plan_of, list_runs(db))
    assert (again.systems, again.noises, again.seeds) == (first.systems, first.noises, 2)
    assert again.metrics.keys() == first.metrics.keys()


def test_an_import_into_a_deleted_run_is_a_message(used, sumcurve, db, tmp_path):
    (tmp_path / "x.csv").write_text("topic,summary\nflood,Wet.\n")
    summaries = read_imported(tmp_path / "x.csv").summaries
    sumcurve("delete", 1, "--yes")
    with pytest.raises(StoreError, match="may have been deleted"):
        import_summaries(Home.current(), db, 1, summaries, "x")


def test_the_column_guess_is_shown_and_can_be_changed(used, db, sumcurve):
    app = upload(open_page("data", section="add"), "pairs.csv", PAIRS)
    assert control_named(app.selectbox, "Documents are in").value == "text"
    assert "The references begin: It rained." in text(app)
    checked(control_named(app.multiselect, "References are in").set_value(["note"]).run())
    assert "The references begin: The roads were shut" in text(app)
    press(app, "Save the corpus")
    assert re.search(r"pairs .* 7\n", sumcurve("corpus", "list").out)


def test_repeated_ids_and_paragraphs_can_be_settled_on_the_page(used):
    rows = [
        {"id": "a", "text": [f"It {verb}. We left."], "summary": "Bad."}
        for verb in ("blew", "hailed")
    ]
    app = upload(open_page("data", section="add"), "a.json", json.dumps(rows).encode())
    assert "duplicate id 'a'" in text(app)
    checked(control_named(app.selectbox, "Ids are in").set_value("id").run())
    checked(control_named(app.selectbox, "A list of documents holds").set_value("paragraphs").run())
    assert "1 topic, 2 documents, 4 sentences" in text(app)


def test_a_refusal_names_the_users_file_and_the_pages_control(used, db):
    app = upload(open_page("data", section="add"), "bare.csv", b"text\nRain fell all night long.\n")
    shown = text(app)
    assert "bare.csv" in shown and "“No references”" in shown
    assert "--" not in shown and "/" not in shown
    checked(control_named(app.toggle, "No references").set_value(True).run())
    press(app, "Save the corpus")
    assert "bare" in corpus_names(db)


def test_training_reads_what_was_given_last_and_says_its_success_once(used):
    app = upload(open_page("data", section="train"), "pairs.csv", PAIRS)
    assert control_named(app.multiselect, "References are in").value == ["summary"]
    checked(control_named(app.text_input, PATH).input(str(TOWNS)).run())
    control_named(app.text_input, "The model's name").input("news")
    shown = text(press(app, "Start training"))
    wait_until(lambda: "Learned from 4 pairs" in shown + text(app.run()))
    assert "Learned from" not in text(app.run()) and not control_named(app.text_input, PATH).value


def test_a_model_that_knows_the_topics_is_never_preselected(used, sumcurve, started):
    sumcurve("train", "cpsum", "same", "towns")
    app = open_page("runs", corpus="towns")
    assert control_named(app.selectbox, "Background").value == ""
    control_named(app.selectbox, "Background").select("same")
    assert "was trained on topics of towns" in text(press(app, "Start the run")) and not started


def test_a_pasted_request_is_billed_in_money_and_held_to_its_limit(used, endpoint, db, started):
    message = {"role": "system", "content": "Summarize {id}: {documents}"}
    app = open_page("runs", corpus="towns")
    control_named(app.multiselect, "Systems").set_value(["lead"])
    app.text_area(key="systems-zopf-text").input('{"messages": [{"role": "user"')
    assert "not valid JSON" in text(checked(app.button(key="systems-zopf-add").click().run()))
    body = {"model": MODEL, "messages": [message], "top_p": 0.5}
    app.text_area(key="systems-zopf-text").input(json.dumps(body))
    app.text_input(key="systems-zopf-price-in").input("1000")
    app.text_input(key="systems-zopf-price-out").input("1000")
    checked(app.button(key="systems-zopf-add").click().run())
    assert control_named(app.multiselect, "Noise").value == []
    control_named(app.number_input, "Samples").set_value(2)
    control_named(app.number_input, "Cost limit in US dollars").set_value(7.5)
    shown = text(press(app, "Start the run"))
    assert re.search(r"about 6 calls.*costs about \$\d", shown)
    assert '"top_p": 0.5' in shown and "Summarize flood: " in shown
    press(app, "Go ahead")
    plan = plan_of(list_runs(db)[0])
    assert (plan.samples, plan.noises, started.max_cost) == (2, [], 7.5)
    assert plan.metrics["ROUGE-1"].main_statistic == "f1"


def test_a_cost_limit_needs_a_price(used, endpoint, db, started):
    app = open_page("runs", corpus="towns", preset="own")
    app.text_input(key="systems-own-what").input(MODEL)
    checked(app.button(key="systems-own-add").click().run())
    control_named(app.number_input, "Cost limit in US dollars").set_value(1.0)
    assert "cannot be kept" in text(press(press(app, "Start the run"), "Go ahead"))
    assert not started and len(list_runs(db)) == 1


def test_run_again_says_that_the_prompt_and_the_corpus_changed(towns, endpoint, sumcurve, tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text("Be brief: {documents}")
    run_now(systems=[f"v1=llm:model={MODEL}:prompt={prompt}"], noises=["none"])
    assert "has changed" not in text(choose(open_page("runs"), "Run again with changes"))
    prompt.write_text("Be briefer: {documents}")
    (fewer := tmp_path / "fewer.jsonl").write_text(TOWNS.read_text().partition("\n")[0])
    sumcurve("corpus", "delete", "towns", "--yes")
    sumcurve("corpus", "add", "towns", fewer)
    shown = text(choose(open_page("runs"), "Run again with changes"))
    assert "prompt.txt of v1 has changed" in shown and "corpus towns has changed" in shown


def test_a_metric_is_removed(used, db):
    assert "stability" in plan_of(list_runs(db)[0]).metrics
    app = choose(open_page("runs"), "Remove a metric")
    app.selectbox(key="to-remove").select("stability")
    in_dialog(choose(app, "Remove a metric"), "Remove a metric", "Remove it")
    assert "stability" not in plan_of(list_runs(db)[0]).metrics


def test_ratings_alone_are_imported(used, db):
    action, ratings = "Import summaries or ratings", b"system,topic,slips\nlead,flood,2\n"
    app = choose(open_page("runs"), action)
    app.menu_button(key="more-1").click(action)
    upload(app, "rated.csv", ratings)
    for label in ("Ratings are in", "Lower is better in"):
        app.menu_button(key="more-1").click(action)
        checked(control_named(app.multiselect, label).set_value(["slips"]).run())
    assert "lead: 1 summary rated" in text(in_dialog(app, action, "Score and add"))
    assert not plan_of(list_runs(db)[0]).metrics["slips"].higher_is_better


def test_facts_are_taken_from_the_column_that_is_chosen(used, db):
    app = upload(open_page("data", section="add"), "pairs.csv", PAIRS)
    checked(control_named(app.selectbox, "Facts are in").select("note").run())
    assert "The facts begin: The roads were shut" in text(app)
    assert "1 fact · en · budget of 2 words" in text(press(app, "Save the corpus"))


def test_a_noise_is_trained_checked_and_offered(used):
    app = open_page("data", section="train")
    checked(control_named(app.radio, "What to train").set_value("noise").run())
    assert "holds words of your texts" in text(app)
    app.selectbox(key="clean-stored-0").select("towns")
    heard = TOWNS.read_text().replace(" the ", " a ").replace(" and ", " end ")
    checked(app.file_uploader[1].set_value([("heard.jsonl", heard.encode(), "text/plain")]).run())
    control_named(app.text_input, "The model's name").input("ours")
    press(app, "Start training")
    wait_until(lambda: "Learned from 3 pairs" in text(app.run()))
    assert "the noise predicts" in text(app) and "the noise predicts" in text(open_page("data"))
    assert "ours=0.5,1,2" in control_named(open_page("runs").multiselect, "Noise").options


def test_renaming_keeps_runs_configs_and_reuse(towns, sumcurve, news):
    sumcurve("train", "cpsum", "news", news)
    run_now(systems=["cpsum:background=news"], variants=["same=towns"])
    assert sumcurve("corpus", "rename", "towns", "cities").code == 0
    assert sumcurve("model", "rename", "news", "papers").code == 0
    assert [model.name for model in list_models(Home.current())] == ["papers"]
    assert "towns" not in sumcurve("export", 1, "--format", "config").out.partition("name =")[0]
    assert run_now("cities", ["cpsum:background=papers"], variants=["same=cities"])[1] == 0
    assert "exists" in sumcurve("corpus", "rename", "cities", "aclsum").err
