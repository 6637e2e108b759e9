"""The metrics as users meet them: in runs, comparisons and `agreement`."""

import json
import random

import pytest
from scipy import stats

from tests.endpoint import MODEL
from tests.pages import checked, open_page, text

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
    assert len(endpoint.prompts) == 4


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


def test_the_page_opens_the_summary_on_which_two_metrics_disagree_most(rated):
    app = open_page("agreement", run=rated, metric="word-overlap")
    assert "word-overlap follows stars" in text(app)
    assert "<s3>t1, " in text(app).partition("Where they disagree most")[2][:100]
    checked(app.button(key="open-0").click().run())
    assert (app.query_params["topic"], app.query_params["system"]) in (
        ("t1", "<s3>"),
        (["t1"], ["<s3>"]),
    )
