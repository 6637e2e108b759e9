import csv
import gzip
import json
import resource

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from store.notes import add_note, list_notes
from sumcurve.home import Home
from sumcurve.library.bundles import load_bundle, records
from sumcurve.library.notes import pin
from sumcurve.library.voting.ballots import close_ballot, list_ballots
from sumcurve.library.voting.preferences import preferences
from sumcurve.pages.notes import decide, minutes
from sumcurve.render.text import as_text
from summarizers.errors import InputError
from tests.endpoint import MODEL, Error, said
from tests.support import ROOT, TOWNS, finish, run_now, spawn
from tests.votes.meeting import booth_for, library, run_calls, side, vote, write_calls

KINDS = ("values", "scores", "restored-scores", "summaries", "inputs", "latex")
OWN = "print(file=open('loaded', 'a'))\ndef say(documents, budget):\n    return documents[0][0]"
GRID = {"systems": ["cpsum", "mine:say"], "noises": ["speech=1"], "variants": ["same=towns"]}


def exports(sumcurve, run):
    """A table's caption has the run's id, which differs from home to home."""
    written = (sumcurve("export", run, "--format", kind).out for kind in KINDS)
    return [text.replace(f"(run {run})", "") for text in written]


@pytest.fixture
def bundle(towns, sumcurve, plugin, db, tmp_path):
    plugin(OWN)
    run_now(systems=["lead"])
    run, _ = run_now(**GRID, name="Week 2")
    (tmp_path / "x.csv").write_text("topic,summary,stars\nflood,The river rose.,4\n")
    sumcurve("import", run.id, "x.csv", "--system", "x", "--score-column", "stars")
    view = {"run": ["2"], "topic": ["flood"], "side": ["2:cpsum"], "at": ["speech=1"]}
    add_note(db, run.id, "topic", view, "A topic", "Look at this.")
    add_note(
        db,
        run.id,
        "compare",
        {"run": ["2"], "side": ["2:cpsum", "1:lead"]},
        "Two runs",
        "And this.",
    )
    assert sumcurve("export", run.id, "-o", tmp_path / "week.sumcurve").code == 0
    (tmp_path / "loaded").unlink()
    return tmp_path / "week.sumcurve"


@pytest.fixture
def elsewhere(monkeypatch, tmp_path):
    return lambda: monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / "elsewhere"))


def test_a_loaded_run_shows_the_same_and_loading_twice_adds_nothing(
    bundle, elsewhere, sumcurve, tmp_path
):
    expected = exports(sumcurve, 2)
    elsewhere()
    assert sumcurve("load", bundle).last_line == "1"
    assert exports(sumcurve, 1) == expected
    with Home.current().open() as db:
        before = list(db.iterdump())
        two_runs = list_notes(db)[1]
        written = as_text(minutes(library(db)))
        sumcurve("export", 1, "--format", "bundle", "-o", tmp_path / "again")
        assert [sumcurve("load", path).last_line for path in (bundle, tmp_path / "again")] == [
            "1",
            "1",
        ]
        assert list(db.iterdump()) == before
    assert two_runs.view == {"run": ["1"], "side": ["1:cpsum", "0:lead"]}, "another run 1"
    assert "CPSum" in written.partition("Two runs")[0]
    assert "was not in its bundle" in written and "deleted" not in written
    assert "Look at this." in sumcurve("export", 1, "--format", "html").out
    assert str(tmp_path).encode() not in gzip.decompress(bundle.read_bytes())


def test_it_is_compared_with_local_runs_but_never_run_or_reused(
    bundle, elsewhere, sumcurve, tmp_path
):
    elsewhere()
    sumcurve("load", bundle)
    for command in (
        ["score", 1],
        ["extend", 1, "--seeds", 2],
        ["import", 1, "x.csv", "--system", "y"],
    ):
        assert "loaded from a bundle" in sumcurve(*command).err
    assert sumcurve("resume", 1).code == 0 and not (tmp_path / "loaded").exists()
    sumcurve("corpus", "add", "towns", TOWNS, "--words", 30)
    assert run_now(**GRID)[1] == 18
    pair = ["--system", "cpsum", "--against", "cpsum", "--against-run", 1, "--format", "json"]
    rows = json.loads(sumcurve("compare", 2, *pair).out)["rows"]
    assert rows and all(
        (row["topics"], row["difference"]) == (3, 0) for row in rows if row["noise"] == "speech"
    )


def rewritten(change):
    def damage(data):
        lines = list(map(json.loads, gzip.decompress(data).splitlines()))
        change(lines)
        return gzip.compress("\n".join(map(json.dumps, lines)).encode())

    return damage


def with_rouge(number):
    def change(lines):
        next(iter(lines[3]["summaries"].values()))["values"]["rouge"]["numbers"][0] = number

    return change


FAULTS = [
    (lambda data: b"", "not a sumcurve bundle"),
    (lambda data: TOWNS.read_bytes(), "not a sumcurve bundle"),
    (lambda data: data[: len(data) // 2], "damaged or incomplete"),
    (lambda data: data[:-5] + bytes(5), "damaged or incomplete"),
    (rewritten(lambda lines: lines[0].update(format=3)), "newer sumcurve"),
    (rewritten(lambda lines: lines.pop(2)), "topics are missing"),
    (rewritten(lambda lines: lines[3].update(seed=7)), "not in its plan"),
    (rewritten(lambda lines: lines[1]["plan"].update(seeds="many")), "seeds"),
    (
        rewritten(
            lambda lines: lines[1]["plan"]["scorers"][0]["metrics"][0].update(statistics=["*"])
        ),
        "field is not valid",
    ),
    (
        rewritten(lambda lines: lines[3]["summaries"]["cpsum"]["detail"].update(indices=[99])),
        "input lacks",
    ),
    (rewritten(lambda lines: lines.pop(4)), "missing"),
    (rewritten(lambda lines: lines[3]["summaries"].pop("cpsum")), "missing"),
    (rewritten(lambda lines: lines[3]["summaries"].pop("x")), "missing"),
    (rewritten(lambda lines: lines[3]["summaries"]["cpsum"]["values"].pop("rouge")), "missing"),
    (rewritten(lambda lines: lines.pop(-3)), "missing"),
    (rewritten(with_rouge(1e308)), "1e+308 is out of range"),
    (rewritten(with_rouge(1.5)), "ROUGE-1 cannot be 1.5"),
    (rewritten(with_rouge(-0.5)), "ROUGE-1 cannot be -0.5"),
    (rewritten(lambda lines: lines[3]["summaries"]["cpsum"].update(cost=-1)), "out of range"),
    (rewritten(lambda lines: lines[3].update(input=[[0] * 1_000_001])), "too large"),
]


def test_a_faulty_bundle_is_refused_whole(bundle, sumcurve, db, monkeypatch):
    sound, before = bundle.read_bytes(), list(db.iterdump())
    for damage, cause in FAULTS:
        bundle.write_bytes(damage(sound))
        result = sumcurve("load", bundle)
        assert (result.code, result.out) == (1, "") and cause in result.err, cause
    bundle.write_bytes(sound)
    monkeypatch.setattr(records, "MAX_BYTES", 10_000)
    assert "too large" in sumcurve("load", bundle).err
    assert list(db.iterdump()) == before


def test_no_changed_byte_loads_another_run(bundle, db, tmp_path):
    sound, first = bundle.read_bytes(), load_bundle(db, bundle).run.id

    @settings(suppress_health_check=[HealthCheck.too_slow])
    @given(st.integers(0, len(sound) - 1), st.integers(1, 255))
    def check(place, mask):
        bundle.write_bytes(sound[:place] + bytes([sound[place] ^ mask]) + sound[place + 1 :])
        try:
            assert load_bundle(db, bundle).run.id == first
        except InputError as error:
            assert "Nothing was loaded" in str(error)

    check()


@pytest.mark.parametrize(
    "released", sorted((ROOT / "tests/data/bundles").glob("*.sumcurve")), ids=lambda path: path.stem
)
def test_a_released_format_loads_whole(released, sumcurve, db):
    """Never regenerate one of these."""
    assert sumcurve("load", released).last_line == "1"
    expected = csv.DictReader(released.with_suffix(".txt").read_text("utf-8").splitlines())
    rows = sumcurve("export", 1, "--format", "values").rows
    assert rows == [row | {"sample": "0"} for row in expected]
    lines = map(json.loads, gzip.decompress(released.read_bytes()).splitlines())
    titles = [record["title"] for record in lines if record.get("kind") == "note"]
    assert [note.title for note in list_notes(db)] == titles
    assert ("Cancelled" in sumcurve("runs").out) == ("stopped" in released.name)


def test_format_1_is_checked_too_and_its_notes_are_brought_forward(sumcurve, db, tmp_path):
    sound, path = (ROOT / "tests/data/bundles/format-1.sumcurve").read_bytes(), tmp_path / "old"
    for change, cause in [(lambda lines: lines.pop(4), "missing"), (with_rouge(2), "cannot be 2")]:
        path.write_bytes(rewritten(change)(sound))
        assert cause in sumcurve("load", path).err
    view = {"run": ["this"], "other": ["0"], "a": ["lead"], "b": ["kl"], "measure": ["f1"]}
    note = {"kind": "note", "page": "compare", "view": view, "title": "", "text": "", "created": ""}
    path.write_bytes(rewritten(lambda lines: lines.append(note))(sound))
    assert sumcurve("load", path).last_line == "1"
    upgraded = list_notes(db)[-1].view
    assert (upgraded["side"], upgraded["field"]) == (["1:lead", "0:kl"], ["f1"])


def test_one_huge_line_is_refused_within_a_gigabyte(tmp_path):
    header = {"application": records.APPLICATION, "format": 1}
    with gzip.open(tmp_path / "huge", "wb", 1) as file:
        file.write(json.dumps(header).encode() + b"\n[")
        file.writelines([b"[]," * 1_000_000] * 60)

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))

    result = finish(spawn("load", tmp_path / "huge", preexec_fn=cap))
    assert result.code == 1 and "a bundle may have" in result.err and "Traceback" not in result.err


@pytest.fixture
def calls(sumcurve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_calls(tmp_path)
    sumcurve("corpus", "add", "calls", "calls.jsonl", "--words", 20)


def test_answers_samples_and_decisions_travel_but_no_path_address_or_unasked_prompt(
    calls, sumcurve, endpoint, db, tmp_path, monkeypatch
):
    specs = []
    for name in ("briefly", "boldly"):
        (folder := tmp_path / f"private {name}").mkdir()
        (folder / "p.txt").write_text(f"Summarize {name}.\n{{documents}}")
        specs.append(f'llm:model={MODEL}:price_in=1:price_out=2:prompt="{folder}/p.txt"')
    answers = {
        "Depot 0": Error(400, f"No file {tmp_path}/weights at {endpoint.url}"),
        "Depot 1": said("The depot", "length"),
    }
    endpoint.answer = lambda prompt: next(
        (answer for depot, answer in answers.items() if depot in prompt),
        f"<think>Hm.</think>Depot number {len(endpoint.requests)} shipped crates.",
    )
    run = run_calls(specs, samples=2)
    old, new = (side(db, system) for system in library(db).study(run.id).labels)
    ballot, booth = booth_for(db, new.system, old.system)
    vote(booth, "a cookie", 0, "calm", "garbled", "Odd.")
    close_ballot(db, ballot.id)
    decide(library(db), new, old, "hold", "QA", "No gain.")
    pin(db, run, "compare", {"run": ["1"], "side": [new.key, old.key]}, new.label, "Look.")

    def rows(kind):
        """But for the systems' names, which lose their folders."""
        out = sumcurve("export", 1, "--format", kind)
        found = map(json.loads, out.out.splitlines()) if kind == "summaries" else out.rows
        return sorted(repr(row | dict.fromkeys(["system", "a", "b"])) for row in found)

    expected = list(map(rows, ("values", "summaries", "votes")))
    sumcurve("export", 1, "-o", "plain.sumcurve")
    sumcurve("export", 1, "-o", "full.sumcurve", "--with-prompts")
    for name, has_prompts in (("plain", False), ("full", True)):
        unpacked = gzip.decompress((tmp_path / f"{name}.sumcurve").read_bytes()).decode()
        secrets = [tmp_path.name, "private", "127.0.0.1", ballot.token, ballot.salt, "a cookie"]
        assert [secret for secret in secrets if secret in unpacked] == []
        assert ("Summarize boldly" in unpacked) == has_prompts
        monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / name))
        assert [sumcurve("load", f"{name}.sumcurve").last_line for _ in range(2)] == ["1", "1"]
        assert list(map(rows, ("values", "summaries", "votes"))) == expected
        with Home.current().open() as other:
            written = as_text(minutes(library(other)))
        assert written.count("Decision: Hold") == 1 and "is not here" not in written
        assert ("+Summarize boldly" in written) == has_prompts
        assert ("left out of the bundle" in written) != has_prompts


def test_a_vote_between_two_runs_is_whole_once_both_are_loaded(calls, sumcurve, db, elsewhere):
    run_calls(name="Week 1"), run_calls(name="Week 2")
    ballot, booth = booth_for(db, b_run=2)
    vote(booth, "one", 0, "calm")
    close_ballot(db, ballot.id)
    vote(booth_for(db)[1], "one", 0, "wild")
    for run_id in (1, 2):
        sumcurve("export", run_id, "-o", f"{run_id}.sumcurve")
    elsewhere()
    for run_id in (2, 1):
        sumcurve("load", f"{run_id}.sumcurve")
    with Home.current().open() as other:
        assert len(list_ballots(other)) == 1, "an open ballot stays behind"
        assert preferences(other, (2, "calm"), (1, "wild")).to_numpy().tolist() == [[1]]
