import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from store.notes import add_note, list_notes
from sumcurve.home import Home
from sumcurve.library.bundles import load_bundle, records
from summarizers.errors import InputError
from tests.pages import open_page, text
from tests.support import ROOT, TOWNS, run_now

KINDS = ("values", "scores", "restored-scores", "summaries", "inputs", "latex")
OWN = "print(file=open('loaded', 'a'))\ndef say(documents, budget):\n    return documents[0][0]"
GRID = {"systems": ["cpsum", "mine:say"], "noises": ["speech=1"], "variants": ["same=towns"]}


def exports(sumcurve, run):
    return [sumcurve("export", run, "--format", kind).out for kind in KINDS]


@pytest.fixture
def bundle(towns, sumcurve, plugin, db, tmp_path):
    plugin(OWN)
    run_now(systems=["lead"])
    run, _ = run_now(**GRID, name="Week 2")
    (tmp_path / "x.csv").write_text("topic,summary,stars\nflood,The river rose.,4\n")
    sumcurve("import", run.id, "x.csv", "--system", "x", "--score-column", "stars")
    view = {"run": ["2"], "topic": ["flood"], "system": ["cpsum"], "at": ["speech=1"]}
    add_note(db, run.id, "topic", view, "A topic", "Look at this.")
    add_note(db, run.id, "compare", {"run": ["2"], "other": ["1"]}, "Two runs", "And this.")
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
        topic, two_runs = list_notes(db)
        sumcurve("export", 1, "--format", "bundle", "-o", tmp_path / "again")
        assert [sumcurve("load", path).last_line for path in (bundle, tmp_path / "again")] == [
            "1",
            "1",
        ]
        assert list(db.iterdump()) == before
    assert two_runs.view == {"run": ["1"], "other": ["0"]}, "run 1 there is not run 1 here"
    assert "CPSum" in text(open_page("topic", **topic.view))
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


FAULTS = [
    (lambda data: b"", "not a sumcurve bundle"),
    (lambda data: TOWNS.read_bytes(), "not a sumcurve bundle"),
    (lambda data: data[: len(data) // 2], "damaged or incomplete"),
    (lambda data: data[:-5] + bytes(5), "damaged or incomplete"),
    (rewritten(lambda lines: lines[0].update(format=2)), "newer sumcurve"),
    (rewritten(lambda lines: lines.pop(2)), "topics are missing"),
    (rewritten(lambda lines: lines[-3].update(seed=7)), "not in its plan"),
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
def test_a_released_format_loads_whole(released, sumcurve):
    """Never regenerate one of these."""
    assert sumcurve("load", released).last_line == "1"
    expected = released.with_suffix(".txt").read_text(encoding="utf-8")
    assert sumcurve("export", 1, "--format", "values").out == expected
