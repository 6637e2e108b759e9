"""A metric that no page has heard of, added as any would be: a class and a line in the registry."""

import json
import re
from statistics import fmean

import pytest

from sumcurve.metrics import registry
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.scorer import Scorer, Values
from tests.pages import open_page, text
from tests.support import run_now

TOPICS = 12


class Padding(Scorer):
    @property
    def metrics(self):
        about = "Counts the word 'blah', less five."
        return [Metric(self.spec.key, about, higher_is_better=False, lowest=-5, highest=None)]

    def score(self, subject):
        words = " ".join(subject.summary.sentences).split()
        return Values({}) if "unscored" in words else self.single(words.count("blah") - 5)


def lines(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture
def padded(sumcurve, monkeypatch, tmp_path):
    """Makes a run in which `terse` has no padding, and `wordy` has 2 or 3 words, then 4 or 5."""
    monkeypatch.setitem(registry.SCORERS, "padding", registry.ScorerEntry(f"{__name__}:Padding"))
    topic = {
        "documents": [["Rain fell all blah day.", "Roads shut."]],
        "references": ["Rain fell."],
    }
    corpus = lines(tmp_path / "c.jsonl", ({"id": f"t{n}", **topic} for n in range(TOPICS)))

    def make(*options, terse_under_noise="Roads shut at noon today"):
        assert sumcurve("corpus", "add", "c", corpus, *options).code == 0
        run_now("c", ["lead"], metrics=["padding"])
        rows = (
            {"system": system, "topic": f"t{n}", "noise": noise, "level": level, "summary": summary}
            for n in range(TOPICS)
            for system, noise, level, summary in [
                ("terse", "none", 0, "Roads shut at noon today"),
                ("terse", "oversample", 2, terse_under_noise),
                ("wordy", "none", 0, "Rain fell" + " blah" * (2 + n % 2)),
                ("wordy", "oversample", 2, "Rain fell" + " blah" * (4 + n % 2)),
            ]
        )
        assert sumcurve("import", 1, lines(tmp_path / "s.jsonl", rows)).code == 0

    return make


def chart_tips(app):
    return " ".join(chart.proto.spec for chart in app.get("vega_lite_chart"))


def test_it_has_its_verdict_table_and_curves(padded):
    padded()
    app = open_page("overview", metric="padding")
    said = text(app)
    assert "Counts the word 'blah', less five. Lower is better." in said
    assert "On the original, terse is best with −5.00, ahead of Lead" in said
    assert "terse against Lead: −1.00" in said
    assert "Bold is best" in said and "Retained" not in said
    assert "wordy, Original: \\u22122.50" in chart_tips(app) and "lower is better" in chart_tips(
        app
    )
    assert not [control for control in app.get("button_group") if control.label == "Field"]


def test_the_overview_of_rouge_says_that_it_disagrees(padded):
    padded()
    said = text(open_page("overview", metric="ROUGE-1"))
    assert "worse than terse in padding" in said and "wordy is better in ROUGE-1" in said


def test_compare_knows_that_lower_is_ahead(padded, sumcurve):
    padded()
    said = text(open_page("compare", metric="padding", side=["1:wordy", "1:terse"]))
    assert "wordy is better on 0 of 12 topics and worse on 12" in said
    asked = "compare", 1, "--metric", "padding", "--format", "json"
    found = json.loads(sumcurve(*asked, "--system", "wordy", "--against", "terse").out)
    assert found["regression"] and [row["difference"] for row in found["rows"]] == [2.5, 4.5]
    assert not json.loads(sumcurve(*asked, "--system", "terse", "--against", "wordy").out)[
        "regression"
    ]


def test_it_is_in_the_exports(padded, sumcurve):
    padded()
    rows = sumcurve("export", 1, "--format", "values").rows
    own = [
        r for r in rows if (r["system"], r["noise"], r["metric"]) == ("wordy", "none", "padding")
    ]
    assert len(own) == TOPICS and fmean(float(row["value"]) for row in own) == -2.5
    latex = sumcurve("export", 1, "--format", "latex", "--metric", "padding").out
    assert r"terse & \textbf{$-$5.00} & \textbf{$-$5.00} \\" in latex
    assert "is best with −5.00" in sumcurve("export", 1, "--format", "html").out


def test_without_references_the_overview_says_why_rouge_is_absent(padded, sumcurve):
    padded("--no-references")
    assert "This corpus has no references, so there is no ROUGE" in text(open_page("overview"))
    assert "terse is best" in text(open_page("overview", metric="padding"))
    latex = sumcurve("export", 1, "--format", "latex").out
    assert r"\caption{padding" in latex and not re.search("ROUGE|rouge", latex)


def test_a_level_without_values_is_marked_and_not_ranked(padded):
    padded(terse_under_noise="unscored")
    app = open_page("overview", metric="padding")
    assert "terse has too few topics to be ranked" in text(app)
    assert "terse: no value" in chart_tips(app)


def test_a_dispute_names_the_metric_in_which_a_summary_looks_better(padded):
    padded()
    said = text(open_page("votes", metric="ROUGE-1", field="recall", against="padding"))
    assert "ROUGE-1 recall .000, padding −5.00padding" in said and "Looks better in" in said
