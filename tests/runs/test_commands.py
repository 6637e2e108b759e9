import json
import shlex
from pathlib import Path

import pytest

from sumcurve.corpora.download import DOWNLOADS
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import PAPER_FLAGS, parse_flags
from summarizers.registry import SYSTEMS
from tests.corpora.hub import files_of, stand_in_hub, unreachable_hub
from tests.support import NEWS, ROOT, TOWNS, finish, spawn

TOPICS = {topic["id"]: topic for topic in map(json.loads, TOWNS.read_text().splitlines())}


def lines(result):
    return list(map(json.loads, result.out.splitlines()))


def test_a_run_has_all_systems_and_the_first_papers_grid_by_default(sumcurve, towns):
    result = sumcurve("run", "towns")
    assert (result.code, result.last_line) == (0, "1")
    exported = sumcurve("export", 1, "--format", "scores")
    assert exported.out.startswith(
        "system,noise,level,seed,topic,metric,recall,precision,f1,words,sample\n"
    )
    assert len(exported.rows) == len(SYSTEMS) * 5 * 3 * 2
    grid = {(row["noise"], row["level"], row["seed"]) for row in exported.rows}
    assert grid == {("none", "0", "0"), *(("oversample", n, "0") for n in ("1", "2", "5", "10"))}


def test_exported_inputs_summaries_and_scores_agree(sumcurve, towns):
    sumcurve(
        *shlex.split("run towns --system lexrank --noise speech=1 --noise off-topic=2 --seeds 2")
    )
    place = ("noise", "level", "seed", "topic")
    inputs = {
        tuple(map(i.get, place)): i for i in lines(sumcurve("export", 1, "--format", "inputs"))
    }
    summaries = lines(sumcurve("export", 1, "--format", "summaries"))
    scores = sumcurve("export", 1).rows
    assert len(inputs) == len(summaries) == 3 * 5
    assert inputs["none", 0, 0, "flood"]["documents"] == TOPICS["flood"]["documents"]
    settings = parse_flags(PAPER_FLAGS.replace("-l 100", "-l 30"))
    for line, row in zip(summaries, scores[::2], strict=True):
        documents = inputs[tuple(map(line.get, place))]["documents"]
        assert set(line["summary"].split("\n")) <= {text for part in documents for text in part}
        expected = RougeScorer(TOPICS[line["topic"]]["references"], settings).score(line["summary"])
        assert float(row["recall"]) == expected["ROUGE-1"].recall
        assert int(row["words"]) == len(line["summary"].split()) >= 30


def test_scores_do_not_depend_on_the_number_of_workers(sumcurve, tmp_path, monkeypatch):
    exports = []
    for jobs in (1, 2):
        monkeypatch.setenv("SUMCURVE_HOME", str(tmp_path / f"home{jobs}"))
        monkeypatch.setenv("PYTHONHASHSEED", str(jobs))
        assert sumcurve("corpus", "add", "towns", TOWNS, "--words", 30).code == 0
        assert finish(spawn("run", "towns", "--preset", "everything", "--jobs", jobs)).code == 0
        exports.append(sumcurve("export", 1))
    assert exports[0].out == exports[1].out and len(exports[0].rows) > 2000
    assert exports[0].err == ""


def test_a_sweep_keeps_each_spec_as_typed(sumcurve, towns):
    sumcurve(
        "run", "towns", "--system", "kp-centrality:phrases=5,10", "--noise", "none", "--name", "x"
    )
    systems = {row["system"] for row in sumcurve("export", "x").rows}
    assert systems == {"kp-centrality:phrases=5", "kp-centrality:phrases=10"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("corpus add x missing.jsonl", "missing.jsonl"),
        ("corpus add x broken.jsonl", "line 2"),
        ("corpus add x bare.jsonl", "no references"),
        (f"corpus add towns {TOWNS} --words 7", "exists"),
        (f"corpus add aclsum {TOWNS}", "exists"),
        ("run towns --system lexrnak", "Did you mean 'lexrank'"),
        ("run aclsum --words 50 --rouge '-n 1 -l 100'", "differs from the budget"),
        ("run twons", "Did you mean 'towns'"),
        ("run towns --system lexrank:damping=1", "Unknown lexrank parameter 'damping'"),
        ("run towns --system cpsum:background=news", "Unknown cpsum model 'news'"),
        ("run towns --system absent:function", "No module named 'absent'"),
        ("run towns --noise smoke=1", "Unknown noise 'smoke'"),
        ("run towns --words 10 --sentences 2", "one budget"),
        ("run towns --words 0", "at least 1"),
        ("run towns --seeds 0", "Seeds"),
        ("run towns --topics 0", "at least 1 topic"),
        ("run aclsum --seeds 1000 --preset everything", "the limit is 20,000,000"),
        ("run towns --preset zopff", "Did you mean 'zopf'"),
        ("resume 9", "no run '9'"),
        ("export nothing", "no run 'nothing'"),
        (f"train cpsum ../up {TOWNS}", "cannot name a model"),
        ("train cpsum news missing.csv", "missing.csv"),
        ("summarize missing.txt", "missing.txt"),
        ("rouge broken.jsonl", "broken.jsonl"),
        ("corpus download cnn", "cnn-dailymail-train"),
    ],
)
def test_a_mistake_gives_one_message_and_changes_nothing(
    sumcurve, towns, db, home, monkeypatch, command, cause
):
    monkeypatch.chdir(home.parent)
    first = TOWNS.read_text().splitlines()[0]
    Path("broken.jsonl").write_text(f'{first}\n{{"id": "b", "docu\n')
    bare = {"id": "a", "documents": ["Rain fell."], "references": []}
    Path("bare.jsonl").write_text(json.dumps(bare))
    before = list(db.iterdump())
    result = sumcurve(*shlex.split(command))
    assert (result.code, result.out) == (1, "")
    assert cause in result.err and result.err.count("\n") == 1
    assert list(db.iterdump()) == before


def test_rouge_equals_perl_on_every_case(sumcurve, tmp_path):
    cases = (ROOT / "tests" / "data" / "rouge-cases.jsonl").read_text(encoding="utf-8")
    for line in filter(None, cases.split("\n")):
        case = json.loads(line)
        (tmp_path / "case.jsonl").write_text(line, encoding="utf-8")
        rows = sumcurve("rouge", tmp_path / "case.jsonl", "--flags", case["flags"]).rows
        found = {r["metric"]: [float(r[n]) for n in ("recall", "precision", "f1")] for r in rows}
        expected = {name: [score[n] for n in "RPF"] for name, score in case["expected"].items()}
        assert found == expected, case["id"]


def test_portuguese_is_scored_with_its_accents(sumcurve, tmp_path):
    topic = {"id": "a", "documents": ["avó"], "references": ["avô"]}
    (tmp_path / "pt.jsonl").write_text(json.dumps(topic))
    sumcurve("corpus", "add", "pt", tmp_path / "pt.jsonl", "--language", "pt")
    sumcurve("run", "pt", "--noise", "none")
    rows = sumcurve("export", 1).rows
    assert len(rows) == 2 * len(SYSTEMS) and {row["recall"] for row in rows} == {"0.00000"}


def test_summarize_needs_no_store(sumcurve, tmp_path, home):
    (tmp_path / "a.txt").write_text("Rain fell. Roads shut.")
    assert (
        sumcurve("summarize", tmp_path / "a.txt", "--system", "lead").out
        == "Rain fell.\nRoads shut.\n"
    )
    assert len(sumcurve("summarize", tmp_path / "a.txt", "--words", 1).out.splitlines()) == 1
    assert "within a run" in sumcurve("summarize", tmp_path / "a.txt", "--system", "optimal").err
    assert not home.exists()


def test_a_background_trains_alike_from_a_file_and_a_stored_corpus(sumcurve, towns):
    assert "4 pairs" in sumcurve("train", "cpsum", "file", NEWS).out
    sumcurve("corpus", "add", "news", NEWS)
    assert "4 pairs" in sumcurve("train", "cpsum", "stored", "news").out
    sumcurve("run", "towns", "--system", "cpsum:background=file,stored", "--noise", "none")
    recalls = [row["recall"] for row in sumcurve("export", 1).rows]
    assert recalls[:6] == recalls[6:]
    assert "file    cpsum  4 pairs, en" in sumcurve("model", "list").out


def test_downloads_become_a_background_and_a_corpus(sumcurve, towns):
    files = {name: data for item in DOWNLOADS.values() for name, data in files_of(item).items()}
    with stand_in_hub(files):
        background, corpus = (finish(spawn("corpus", "download", name, "-y")) for name in DOWNLOADS)
    assert "770 MB" in background.err and "Apache" in background.err
    assert "12 pairs" in background.out and "4 topics" in corpus.out
    spec = "cpsum:background=cnn-dailymail-train"
    assert sumcurve("run", "towns", "--system", spec).code == 0
    assert sumcurve("run", "cnn-dailymail-test", "--system", "lead").code == 0


def test_a_download_offline_points_to_a_local_copy():
    with unreachable_hub():
        result = finish(spawn("corpus", "download", "cnn-dailymail-test", "-y"))
    assert result.code == 1 and "corpus add" in result.err and "Traceback" not in result.err


def test_adding_a_corpus_again_is_refused_only_if_it_has_changed(sumcurve, tmp_path):
    def add(team="north", words=9):
        (path := tmp_path / "a.csv").write_text(f"id,team,text\na,{team},Rain fell. Roads shut.\n")
        return sumcurve("corpus", "add", "a", path, "--no-references", "--words", words)

    assert add().out.startswith("Added a") and add().out.startswith("a is stored already")
    for changed in (add(team="south"), add(words=10)):
        assert changed.code == 1 and "A corpus named 'a' exists" in changed.err
