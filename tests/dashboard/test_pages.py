"""Pages without a browser: what they say, and which controls they offer."""

import json
import re
import tomllib

import pytest
from streamlit import config

from store.notes import add_note
from store.runs import list_runs
from sumcurve.cli.server import OPTIONS, streamlit_command
from sumcurve.dashboard.navigation import PAGES
from sumcurve.home import Home
from sumcurve.library import runs as control
from sumcurve.library.corpora import corpus_names
from sumcurve.sharing import is_read_only
from sumcurve.systems.trained import model_names
from tests.pages import Parsed, checked, control_named, follow, html, open_page, text
from tests.support import MARKUP, ROOT, TOWNS, run_now, wait_until

# What each page says only when it has been drawn whole.
SIGNS = {
    "overview": "Signature",
    "compare": "The gate",
    "topic": "3 topics, the",
    "diagnostics": "2 seeds",
    "votes": "ballot",
    "notes": "Nothing is decided",
    "runs": "Finished",
    "data": "Trained models",
}


def test_the_first_launch_starts_one_run_once(db, started):
    assert "first curves will appear" in text(open_page("overview"))
    for name in PAGES:
        open_page(name)
    assert started == [1]
    control.cancel(db, 1)
    control.delete(Home.current(), db, 1)
    assert "no run yet" in text(open_page("overview")) and started == [1]


@pytest.mark.parametrize("name", PAGES)
def test_every_page_draws_with_every_noise_and_survives_a_broken_link(towns, name):
    noises = ["oversample=2", "off-topic=2", "speech=1"]
    run_now(systems=["lead", "cpsum", "kp-centrality:phrases=2,5"], noises=noises, seeds=2)
    fields = "run", "metric", "field", "where", "side", "at", "topic", "seed", "noise"
    for link in ({}, dict.fromkeys(fields, "<x>")):
        page = Parsed(html(open_page(name, **link)))
        assert SIGNS[name] in page.text and not page.texts("x")
        assert all(error.startswith("Too few topics") for error in page.texts("sc-error"))


@pytest.mark.parametrize(
    ("name", "with_one_cell", "with_failures"),
    [
        ("overview", "1 topic", "*oops*"),
        ("compare", "Choose another side", "Do not ship mine:pick"),
        ("topic", "flooded", "*oops*"),
        ("diagnostics", "1 answer", "*oops*"),
    ],
)
def test_pages_draw_with_one_cell_or_with_none_but_failures(
    towns, plugin, name, with_one_cell, with_failures
):
    plugin("def pick(documents, budget):\n    raise ValueError('*oops*')")
    run_now(systems=["lead"], noises=["none"], topics=1)
    assert with_one_cell in text(open_page(name, topic="flood"))
    run_now(systems=["mine:pick", "lead"] if name == "compare" else ["mine:pick"])
    assert with_failures in text(open_page(name, topic="flood"))


def test_unequal_lengths_are_named_beside_recall_and_f1_is_offered(towns, sumcurve, tmp_path):
    run_now(sentences=2, field="recall")
    (tmp_path / "s.jsonl").write_text('{"system": "terse", "topic": "flood", "summary": "Rain."}')
    sumcurve("import", 1, tmp_path / "s.jsonl")
    app = open_page("overview")
    assert "Lead has 27 words on average, and terse has 1. Recall favours" in text(app)
    app = follow(app, "Show F1")
    assert "lengths differ" not in text(app) and "ROUGE-1 F1" in text(app)
    assert "lengths differ" in text(open_page("overview", metric="stability"))


def test_two_runs_are_tested_only_if_alike(towns):
    run_now()
    run_now(systems=["random"], seeds=2)
    run_now(words=10)
    alike = text(open_page("compare", side=["1:lead", "2:random"]))
    assert "A loss is how much" in alike and "Seeds12" in alike
    unlike = text(open_page("compare", side=["1:lead", "3:lead"]))
    assert "not tested against each other. They differ in: Budget" in unlike
    assert "A loss is how much" not in unlike


def test_the_topic_page_says_why(towns):
    systems = ["cpsum", "ckp-centrality", "learned-coverage"]
    run_now(systems=systems)
    shown = text(open_page("topic", topic="flood", side=[f"1:{s}" for s in systems], step="2"))
    assert "After step 2" in shown and "key phrases and their confidence" in shown


def test_the_form_starts_a_run_with_twins_without_copies(towns, db, started):
    run_now()
    app = open_page("runs", corpus="towns")
    control_named(app.toggle, "Also without copies").set_value(True)
    checked(control_named(app.button, "Start the run").click().run())
    specs = [system["spec"] for system in list_runs(db)[0].settings["systems"]]
    assert started == [2] and {"lead", "lead:dedupe=true"} <= set(specs)


def test_a_corpus_is_previewed_and_its_columns_chosen_before_it_is_saved(towns, db, tmp_path):
    run_now()
    (tmp_path / "odd.csv").write_text("left,right\nRain fell. Roads shut.,It rained.\n")
    app = open_page("data", section="add")
    control_named(app.text_input, "Or a file or folder on this machine").input(
        str(tmp_path / "odd.csv")
    ).run()
    control_named(app.selectbox, "Documents are in").select("left")
    checked(control_named(app.multiselect, "References are in").select("right").run())
    assert "1 topic, 1 document, 2 sentences" in text(app) and "odd" not in corpus_names(db)
    checked(control_named(app.button, "Save the corpus").click().run())
    assert "odd" in corpus_names(db)


def test_the_data_page_trains_a_background(towns):
    run_now()
    app = open_page("data", section="train")
    control_named(app.text_input, "Or a file or folder on this machine").input(str(TOWNS))
    control_named(app.text_input, "The model's name").input("news")
    checked(control_named(app.button, "Start training").click().run())
    wait_until(lambda: "Learned from 4 pairs" in text(app.run()))
    assert model_names(Home.current()) == ["news"]


def test_users_text_never_reaches_an_element_that_reads_markdown(sumcurve, db, tmp_path):
    topic = {"id": MARKUP, "documents": [[MARKUP]], "references": [MARKUP]}
    (tmp_path / "c.jsonl").write_text(json.dumps(topic))
    # Three rated summaries give the Agreement page something to say.
    rated = [
        {"system": system, "topic": MARKUP, "summary": summary, MARKUP: rating}
        for system, summary, rating in [
            (MARKUP, MARKUP, 1),
            ("b", "Costs rose.", 3),
            ("c", "No.", 2),
        ]
    ]
    (tmp_path / "s.jsonl").write_text("\n".join(map(json.dumps, rated)))
    sumcurve("corpus", "add", MARKUP, tmp_path / "c.jsonl")
    run_now(MARKUP, name=MARKUP)
    sumcurve("import", 1, tmp_path / "s.jsonl", "--score-column", MARKUP)
    add_note(db, 1, "topic", {"run": ["1"]}, MARKUP, MARKUP)
    for name in PAGES:
        app = open_page(name, topic=MARKUP, side=[f"1:{MARKUP}", "1:b"], against=MARKUP)
        assert MARKUP in text(app)
        for element in app.main:
            if element.type not in ("html", "selectbox", "multiselect", "vega_lite_chart"):
                shown = re.sub(r"(?m)^\s*id: .*", "", str(element.proto))
                assert "A_B" not in shown, (name, element.type)


@pytest.mark.parametrize("cause", ["the flag", "the address"])
def test_read_only_offers_nothing_that_changes_or_reads_the_server(
    towns, db, monkeypatch, started, cause
):
    if cause == "the flag":
        monkeypatch.setenv("SUMCURVE_READ_ONLY", "1")
    else:
        # Streamlit's own default. No socket is opened here.
        config.set_option("server.address", None)
    assert "no run yet" in text(open_page("overview")) and not started
    run_now()
    add_note(db, 1, "overview", {}, "A title", "A note")
    for name in PAGES:
        app = open_page(name, section="add")
        assert {button.label for button in app.button} <= {"Open"}
        assert not app.text_input and not app.get("file_uploader")


@pytest.mark.parametrize(
    ("address", "expected"),
    [("127.0.0.1", False), ("localhost", False), ("::1", False), (None, True), ("", True),
     ("0.0.0.0", True), ("::", True), ("192.0.2.1", True), ("example.org", True)],
)  # fmt: skip
def test_only_loopback_may_change_things(address, expected):
    assert is_read_only(address) == expected


def test_the_launcher_and_the_config_file_agree():
    def flat(table, prefix=""):
        for name, value in table.items():
            if isinstance(value, dict):
                yield from flat(value, f"{prefix}{name}.")
            else:
                yield prefix + name, str(value).lower()

    configured = dict(flat(tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())))
    assert configured == {k: v.lower() for k, v in OPTIONS.items()} | {
        "server.address": "127.0.0.1",
        "server.allowedHosts": "[]",
        "server.corsAllowedOrigins": "[]",
        "client.allowedOrigins": "['http://localhost']",
    }
    assert "--browser.gatherUsageStats=false" in streamlit_command("127.0.0.1", None)


def test_changing_the_run_compares_within_the_new_one(towns):
    run_now(), run_now(words=10)
    app = open_page("compare", run="1", side=["1:lead", "1:lexrank"])
    checked(control_named(app.selectbox, "Run").set_value(2).run())
    assert set(control_named(app.multiselect, "Sides").value) == {"2:lead", "2:lexrank"}
    assert "does not exist any more" in text(open_page("compare", side=["1:lead", "9:lead"]))


def test_a_mistyped_home_folder_is_a_message(towns):
    run_now()
    app = open_page("data", section="add")
    control_named(app.text_input, "Or a file or folder on this machine").input("~nobodyx/a.csv")
    assert "a.csv" in text(checked(app.run()))
