"""The metrics as users meet them: in runs, comparisons and `agreement`."""

import json
import random

import pytest
from scipy import stats

from tests.endpoint import MODEL
from tests.support import ROOT

SYSTEMS = """
import re
def honest(documents, budget):
    return "Reports say so. " + " ".join(documents[0][:3])
def liar(documents, budget):
    return re.sub(r"\\d+", lambda n: str(int(n[0]) + 1000), honest(documents, budget))
"""
TOPICS = 16


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def floods(sumcurve, tmp_path):
    """Stories with numbers, of which only every fifth reference repeats one."""
    rng = random.Random(0)

    def story(number):
        homes, roads = rng.sample(range(20, 900), 2)
        sentences = [
            f"The river flooded {homes} homes in the valley.",
            f"Police closed {roads} roads overnight.",
            "Volunteers brought food and blankets.",
            "The weather is expected to improve.",
        ]
        count = homes if number % 5 == 0 else "many"
        reference = f"The river flooded {count} homes, and police closed roads."
        return {"id": f"t{number}", "documents": [sentences], "references": [reference]}

    corpus = write_lines(tmp_path / "floods.jsonl", map(story, range(TOPICS)))
    assert sumcurve("corpus", "add", "floods", corpus, "--words", 40).code == 0


@pytest.fixture
def rated(sumcurve, floods, tmp_path):
    """A run with four imported systems, rated lower the more numbers they invent."""
    run = sumcurve("run", "floods", "--system", "lead", "--noise", "none").last_line
    rng, rows = random.Random(1), []
    for topic in range(TOPICS):
        for system in range(4):
            invented = rng.randint(system // 2, system + 1)
            summary = "The river flooded homes."
            summary += "".join(f" It cost {5000 + n} dollars." for n in range(invented))
            rating = 5 - invented - rng.random()
            rows.append(
                {
                    "system": f"<s{system}>",
                    "topic": f"t{topic}",
                    "summary": summary,
                    "stars": rating,
                }
            )
    rows[7] |= {"summary": "The river flooded homes.", "stars": -5}
    file = write_lines(tmp_path / "rated.jsonl", rows)
    assert sumcurve("import", run, file, "--score-column", "stars").code == 0
    assert sumcurve("score", run, "--metric", "word-overlap").code == 0
    return run


def test_a_system_that_changes_numbers_loses_on_unsupported_while_rouge_cannot_tell(
    sumcurve, floods, plugin
):
    plugin(SYSTEMS)
    systems = ["--system", "mine:honest", "--system", "mine:liar"]
    run = sumcurve("run", "floods", *systems, "--noise", "none").last_line
    pair = ["--system", "mine:liar", "--against", "mine:honest"]
    result = sumcurve("compare", run, *pair, "--format", "json", "--fail-on-regression")
    rows = {row["metric"]: row for row in json.loads(result.out)["rows"]}
    lies = rows.pop("unsupported")
    assert (lies["a"], lies["b"], result.code) == (1, 0, 3)
    assert lies["p"] < 0.01
    assert min(row["p"] for row in rows.values()) > 0.05


@pytest.mark.parametrize(
    ("noise", "expected"),
    [
        ("none", {"unsupported"}),
        ("oversample=2", {"unsupported", "stability"}),
        ("off-topic=2", {"unsupported", "stability", "injected"}),
    ],
)
def test_the_cheap_metrics_are_there_unasked_where_they_apply(sumcurve, towns, noise, expected):
    run = sumcurve("run", "towns", "--system", "lead", "--noise", noise, "--seeds", 1).last_line
    rows = sumcurve("export", run, "--format", "values").rows
    assert {row["metric"] for row in rows if "ROUGE" not in row["metric"]} == expected
    clean = {(r["metric"], float(r["value"])) for r in rows if r["noise"] == "none"}
    assert {(name, float(name == "stability")) for name in expected} <= clean


def test_an_unreadable_judgment_is_no_value_until_it_is_asked_for_again(sumcurve, towns, endpoint):
    judge = f"judge:model={MODEL}"
    run = sumcurve("run", "towns", "--system", "lead", "--noise", "none").last_line

    def judged():
        sumcurve("score", run, "--metric", judge)
        rows = sumcurve("export", run, "--format", "values").rows
        return sorted(float(row["value"]) for row in rows if row["metric"] == judge)

    endpoint.answer = lambda prompt: "Hm." if "flooded" in prompt else "Score: 4"
    assert judged() == [4, 4]
    endpoint.answer = lambda _: "Score: 2"
    assert judged() == [2, 4, 4]
    assert sum("Judge a summary" in prompt for prompt in endpoint.prompts) == 4


def test_agreement_equals_scipys_on_the_exported_values(sumcurve, rated):
    values = {}
    for row in sumcurve("export", rated, "--format", "values").rows:
        if row["system"] != "lead":
            values.setdefault(row["metric"], []).append(float(row["value"]))
    asked = ["agreement", rated, "--metric", "word-overlap", "--against", "stars"]
    first = json.loads(sumcurve(*asked, "--format", "json").out)["rows"][0]
    expected = stats.spearmanr(values["word-overlap"], values["stars"])[0]
    assert (first["unit"], first["points"]) == ("summaries", 4 * TOPICS)
    assert first["low"] < first["value"] == pytest.approx(expected, abs=1e-3)
    assert "For single summaries, word-overlap follows stars" in sumcurve(*asked).out


def test_a_metric_where_lower_is_better_agrees_by_a_negative_correlation(sumcurve, rated):
    out = sumcurve("agreement", rated, "--metric", "unsupported", "--against", "stars").out
    assert "For single summaries, unsupported follows stars loosely: Spearman −." in out
    assert "a negative correlation is agreement" in out
    assert "stars" in sumcurve("agreement", rated, "--against", "star").err


@pytest.mark.parametrize(
    ("case", "flagged"),
    [
        ("changed-unit", {"dose": True, "wait": True, "margin": True}),
        ("citation-marks", {"port": False}),
        ("heading-names", {"launch": False, "refund": False}),
        ("initials-pass", {"hire": True}),
        ("short-forms", {"boss": False, "api": False, "days": False}),
        ("fractions", {"walk": False, "flour": False, "wrong": True}),
        ("spoken-numbers", {"time": False, "ticket": False, "fee": False}),
    ],
)
def test_unsupported_on_real_writing(sumcurve, monkeypatch, case, flagged):
    values = values_of_case(sumcurve, monkeypatch, case)
    assert {topic: value > 0 for topic, value in values["unsupported"].items()} == flagged


def test_an_empty_answer_and_a_refusal_get_the_worst_credit_and_no_errors(sumcurve, monkeypatch):
    values = values_of_case(sumcurve, monkeypatch, "empty-scores-best")
    assert values == {"coverage": {"a": 0, "b": 0}, "answered": {"a": 0, "b": 0}}


def values_of_case(sumcurve, monkeypatch, case):
    """Those of the imported system, by metric and topic."""
    monkeypatch.chdir(folder := ROOT / "tests/data/answers" / case)
    for command in json.loads((folder / "case.json").read_text())["commands"]:
        result = sumcurve(*command)
        assert result.code == 0, result.err
    values = {}
    for row in result.rows:
        if row["system"] == "m" and row["field"] == "value":
            values.setdefault(row["metric"], {})[row["topic"]] = float(row["value"])
    return values


OWN = """
def fenced(documents, budget):
    return '```json\\n{"gist": "Omar paid $40.", "more": "The shop stays shut."}\\n```'
def probe(summary, answer, id, fields):
    return answer.startswith("```") + 10 * ("{" not in summary) + 100 * int(id + fields["floor"])
"""


def test_facts_are_a_default_and_a_users_metric_gets_the_answer_id_and_fields(
    sumcurve, plugin, tmp_path
):
    plugin(OWN)
    facts = ["Omar paid $40.", "Omar paid $50.", "The shop stays shut.", "Rain is due."]
    row = {"id": "7", "document": "Omar paid $40. The shop is shut.", "floor": "3", "facts": facts}
    corpus = write_lines(tmp_path / "c.jsonl", [row])
    assert sumcurve("corpus", "add", "c", corpus, "--no-references").code == 0
    run = sumcurve(
        "run", "c", "--system", "mine:fenced", "--metric", "mine:probe", "--noise", "none"
    )
    rows = sumcurve("export", run.last_line, "--format", "values").rows
    values = {row["metric"]: float(row["value"]) for row in rows}
    assert (values["facts"], values["mine:probe"], values["words"]) == (0.5, 7311, 7)
