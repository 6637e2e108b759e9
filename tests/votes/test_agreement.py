"""The ranking against a rating, and the raters' agreement with each other."""

import json
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from sumcurve.analysis.agreement.raters import rater_agreement
from sumcurve.pages import votes
from sumcurve.pages.blocks import Table, plain, walk
from sumcurve.render.text import as_text
from tests.votes.meeting import TOPICS, library


def alpha_by_pairs(units):
    """Krippendorff's definition, pair by pair."""
    units = [unit for unit in units if len(unit) > 1]
    pooled = [value for unit in units for value in unit]
    within = sum((a - b) ** 2 / (len(u) - 1) for u in units for a, b in permutations(u, 2))
    overall = sum((a - b) ** 2 for a, b in permutations(pooled, 2)) / (len(pooled) - 1)
    return 1 - within / overall


@pytest.mark.parametrize("seed", range(5))
def test_alpha_equals_its_definition_with_any_number_of_raters(seed):
    rng = np.random.default_rng(seed)
    units = [rng.integers(1, 4, rng.integers(1, 5)) + rng.integers(3) for _ in range(15)]
    summaries = [n for n, unit in enumerate(units) for _ in unit]
    found = rater_agreement(summaries, np.concatenate(units))
    assert found.alpha == pytest.approx(alpha_by_pairs(units))
    pairs = [(v, (u.sum() - v) / (len(u) - 1)) for u in units if len(u) > 1 for v in u]
    assert found.spearman == pytest.approx(stats.spearmanr(*zip(*pairs, strict=True))[0])


def test_the_page_opens_with_every_statistic_ranked_and_with_the_raters(
    calls, sumcurve, db, tmp_path
):
    units = {
        (system, f"call-{n}"): [base + (n + rater) % 2 for rater in range(3)]
        for system, base in (("calm", 4), ("wild", 1))
        for n in range(TOPICS)
    }
    lines = [f"{s},{t},r{n},{v}" for (s, t), unit in units.items() for n, v in enumerate(unit)]
    (tmp_path / "r.csv").write_text("\n".join(["system,topic,rater,stars", *lines]))
    assert sumcurve("import", 1, "r.csv", "--score-column", "stars").code == 0

    view = votes.build(library(db), votes.Query())
    alpha = alpha_by_pairs(units.values())
    assert f"Krippendorff's alpha {f'{alpha:.2f}'[1:]}, over 48 ratings" in as_text(view.blocks)
    raters, *rows = next(each for each in walk(view.blocks) if isinstance(each, Table)).rows
    shown = {plain(row[0]): row[1].number for row in rows}
    assert "One rater" in plain(raters[0])
    assert list(shown.values()) == sorted(shown.values(), reverse=True)
    exported = {}
    for row in sumcurve("export", 1, "--format", "values").rows:
        exported.setdefault((row["metric"], row["field"]), []).append(float(row["value"]))
    for title, key, sign in [
        ("ROUGE-1 precision", ("ROUGE-1", "precision"), 1),
        ("ROUGE-2 recall", ("ROUGE-2", "recall"), 1),
        ("unsupported invented", ("unsupported", "invented"), -1),
    ]:
        expected = stats.spearmanr(exported[key], exported["stars", "value"])[0]
        assert shown[title] == pytest.approx(sign * expected)
    asked = sumcurve("agreement", 1, "--against", "stars", "--format", "json")
    assert json.loads(asked.out)["raters"]["alpha"] == pytest.approx(alpha)


def test_a_rating_and_its_direction_can_be_corrected_or_removed(calls, sumcurve, db, tmp_path):
    def rate(calm, wild, *options):
        given = {"calm": calm, "wild": wild}
        lines = [f"{system},call-{n},{given[system]}" for system in given for n in range(TOPICS)]
        (tmp_path / "r.csv").write_text("\n".join(["system,topic,faults", *lines]))
        return sumcurve("import", 1, "r.csv", *options)

    def rouge_against_rating():
        blocks = votes.build(library(db), votes.Query(part="agreement")).blocks
        rows = next((each.rows for each in walk(blocks) if isinstance(each, Table)), [])
        return next((row[1].number for row in rows if plain(row[0]) == "ROUGE-2 F1"), None)

    rate(0, 3, "--score-column", "faults")
    assert rouge_against_rating() == pytest.approx(-1)
    assert "lower is now better" in rate(0, 3, "--lower-is-better", "faults").err
    assert rouge_against_rating() == pytest.approx(1)
    assert "--replace" in rate(3, 0, "--lower-is-better", "faults").err
    assert rouge_against_rating() == pytest.approx(1)
    assert rate(3, 0, "--lower-is-better", "faults", "--replace").code == 0
    assert rouge_against_rating() == pytest.approx(-1)
    assert sumcurve("remove", 1, "--metric", "faults", "--yes").code == 0
    assert rouge_against_rating() is None
    assert "faults" not in sumcurve("export", 1, "--format", "values").out
    (tmp_path / "r.csv").write_text("system,topic,unsupported\ncalm,call-0,1")
    assert "Rename that" in sumcurve("import", 1, "r.csv", "--score-column", "unsupported").err


def test_the_summary_on_which_two_metrics_disagree_most_is_a_click_away(
    calls, sumcurve, db, tmp_path
):
    stars = {(s, n): base for s, base in (("calm", 4), ("wild", 2)) for n in range(TOPICS)}
    lines = [f"{s},call-{n},{value}" for (s, n), value in (stars | {("wild", 3): 5}).items()]
    (tmp_path / "r.csv").write_text("\n".join(["system,topic,stars", *lines]))
    sumcurve("import", 1, "r.csv", "--score-column", "stars")
    blocks = votes.build(library(db), votes.Query(metric="ROUGE-2")).blocks
    table = next(each for each in blocks if getattr(each, "title", "").endswith("disagree most"))
    where, system, _, favoured_by = table.rows[0]
    assert [plain(where), plain(system), favoured_by] == ["call-3, Original", "wild", "stars"]
    opened = where.link.parameters
    assert (where.link.page, *opened["topic"], *opened["side"]) == ("topic", "call-3", "1:wild")
