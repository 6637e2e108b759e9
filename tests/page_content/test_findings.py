"""The Overview's sentences and its table, on scores with known means."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pytest

from sumcurve.analysis.compare import compare
from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.lengths import length_spread
from sumcurve.analysis.placement import ErrorRates
from sumcurve.analysis.sides import sides_of
from sumcurve.analysis.sweeps import find_sweeps
from sumcurve.analysis.table import main_noise, results_table
from sumcurve.home import Home
from sumcurve.library.options import RunOptions
from sumcurve.library.planning.proposal import create_run, propose
from sumcurve.library.results.study import Study
from sumcurve.library.runs import find_run
from sumcurve.metrics.metric import Metric
from sumcurve.pages.blocks import Mark, plain
from sumcurve.pages.overview.findings import predictions, verdict, won_back
from sumcurve.pages.overview.table import results_block
from sumcurve.pages.query import RunQuery
from tests.support import TOWNS

METRIC = Metric("made up", "")
ERRORS = Metric("errors", "", higher_is_better=False, role="error")
TWINS = ["lead", "lexrank", "lead:denoise=true", "lexrank:denoise=true"]
SIX = ["lead", "lexrank", "luhn", "kl", "mmr", "lsa"]


@dataclass(frozen=True, eq=False, kw_only=True)
class MadeUp(Study):
    """A planned run with one metric, whose values are given."""

    frame: pd.DataFrame
    metric: Metric

    @cached_property
    def plan(self):
        plan = Study(self.run, []).plan
        scorer = replace(plan.scorers[0], metrics=[self.metric])
        return replace(plan, topics=len(self.topics), scorers=[scorer])

    def scores(self, db, metric, statistic, restored=False):
        return self.frame

    def cell_figures(self, db, *names):
        return dict.fromkeys(names, self.frame[:0])


@pytest.fixture
def planned(towns, db):
    def plan(systems=("optimal", "lead", "lexrank"), noises=("oversample=2,5",), **options):
        options = RunOptions(corpus="towns", systems=systems, noises=noises, **options)
        run_id = create_run(db, propose(Home.current(), db, options))
        return Study.load(db, find_run(Home.current(), db, str(run_id)))

    return plan


@pytest.fixture
def study(planned):
    return planned()


def made_up(study, means, topics=40, scatter=0.02):
    """Each system has exactly these means at the study's levels. The oracle has .9."""
    chance, rows = np.random.default_rng(0), {}
    oracles = dict.fromkeys(study.oracles, (0.9,) * len(study.levels))
    for system, values in (oracles | means).items():
        for level, mean in zip(study.levels, values, strict=True):
            errors = chance.normal(0, scatter, topics)
            rows[system, *level] = mean + errors - errors.mean()
    return pd.DataFrame(rows).T.rename_axis(["system", "noise", "level"])


def table_of(study, scores, metric=METRIC, noise="oversample", statistic=None):
    study = MadeUp(study.run, list(map(str, scores.columns)), frame=scores, metric=metric)
    return results_table(compare(None, sides_of(study), statistic=statistic), metric.name, noise)


def claims(findings):
    return [plain(finding.text) for finding in findings]


def said(study, means, metric=METRIC, **options):
    return claims(verdict(table_of(study, made_up(study, means, **options), metric)))


def marks(table):
    block = results_block(RunQuery(run=1), table)
    return {plain(name): [cell.mark for cell in cells] for name, *cells in block.rows}


def test_the_verdict_names_the_best_at_both_ends_and_the_crossing(study):
    scores = made_up(study, {"lead": (0.4, 0.38, 0.2), "lexrank": (0.35,) * 3})
    findings = verdict(table_of(study, scores))
    assert claims(findings) == [
        "On the original, Lead is best with .400, ahead of LexRank",
        "Under oversampling at 5×, LexRank is best with .350, ahead of Lead",
        "LexRank overtakes Lead between 2× and 5×",
    ]
    assert findings[0].evidence.startswith("Lead against LexRank: +.050 on 40 topics (95% interval")
    assert "Original: −.050" in findings[2].evidence and "5×: +.150" in findings[2].evidence


def test_a_difference_that_may_be_chance_cannot_be_told(study):
    first, _, third = said(study, {"lead": (0.352, 0.3, 0.2), "lexrank": (0.35,) * 3})
    assert first == "On the original, Lead is best with .352, but we cannot tell it from LexRank"
    assert "between the original and 2×, but we cannot tell them apart on the original" in third


@pytest.mark.parametrize("lead", [(0.3, 0.25, 0.2), (0.351, 0.35, 0.349)])
def test_curves_that_do_not_surely_cross_get_no_word(study, lead):
    assert len(said(study, {"lead": lead, "lexrank": (0.35,) * 3})) == 2


def test_six_tied_systems_are_six(planned):
    study = planned([*SIX, "random"])
    means = dict.fromkeys(SIX, (0, 0, 0)) | {"random": (0, 0.2, 0.2)}
    assert said(study, means, ERRORS, scatter=0) == [
        "On the original, all 7 systems score .000",
        "Under oversampling at 5×, Lead, LexRank and 4 others share the best score, .000",
    ]
    means = {name: (0.35 - n / 5000,) * 3 for n, name in enumerate(SIX)} | {"random": (0.1,) * 3}
    assert said(study, means)[0].endswith("cannot tell it from LexRank, Luhn, KL-Sum, MMR and LSA")


def test_the_table_has_marks_a_mean_and_retention(study):
    scores = made_up(study, {"lead": (0.4, 0.351, 0.2), "lexrank": (0.35,) * 3})
    table = table_of(study, scores)
    assert [side.system for side in table.sides] == ["optimal", "lexrank", "lead"]
    assert [column.title for column in table.columns] == ["Original", "2×", "5×", "Mean"]
    assert marks(table)["LexRank"] == [None, Mark.TIED, Mark.BEST, Mark.BEST, None]
    assert set(marks(table)["Optimal"]) == {None}
    assert table.columns[-1].estimates.value[2] == pytest.approx(0.2755)
    assert table.retained.value == pytest.approx([1, 1, 0.5])
    assert curve_points(scores, retained=True)["value"][5] == pytest.approx(0.5)


def test_lengths_matter_sooner_for_a_statistic_that_favours_the_longer(study):
    def spread(statistic, words, noise="oversample"):
        frame = made_up(study, {"lead": (50, 50, words), "lexrank": (50,) * 3})
        table = table_of(study, frame, study.plan.metrics["ROUGE-1"], noise, statistic)
        found = length_spread(table, frame)
        return found and (found.level, found.shortest, found.longest)

    expected = ("oversample", 5), "lexrank", "lead"
    assert spread("recall", 56) == spread("precision", 80) == expected
    assert spread("recall", 54) is spread("precision", 56) is spread("f1", 80) is None
    assert spread("recall", 80, noise="none") is None


def test_a_sweep_has_its_parameter_and_level_lines(planned):
    (sweep,) = find_sweeps(planned(["lexrank", "centrality", "lead", "kp-centrality:phrases=5,10"]))
    assert sweep.parameter == "phrases" and sweep.baselines == ["lexrank", "centrality"]
    specs = {"kp-centrality:phrases=5": 5, "kp-centrality:phrases=10": 10}
    assert sweep.lines == {"KP-Centrality": specs}


def test_a_twin_with_the_same_scores_changes_no_test_and_is_no_rival(planned):
    study = planned(["lead", "lexrank", "lead:dedupe=true"])
    scores = made_up(study, {"lead": (0.375,) * 3, "lexrank": (0.35,) * 3})
    twin = scores.loc[["lead"]].rename({"lead": "lead:dedupe=true"})
    alone, joined = (verdict(table_of(study, f))[0] for f in (scores, pd.concat([scores, twin])))
    assert plain(joined.text) == "On the original, Lead is best with .375, ahead of LexRank"
    assert plain(alone.text).endswith("; Lead + dedupe has too few topics to be ranked")
    assert joined.evidence == alone.evidence


def test_a_system_with_a_few_easy_topics_is_not_best(study):
    scores = made_up(study, {"lead": (0.6,) * 3, "lexrank": (0.35,) * 3})
    scores.iloc[3:6, 2:] = np.nan
    table = table_of(study, scores)
    assert claims(verdict(table))[0] == (
        "On the original, LexRank scores .350; Lead has too few topics to be ranked"
    )
    assert marks(table)["Lead"][0] is None


def test_systems_are_ranked_on_the_topics_that_they_share(study):
    scores = made_up(study, {"lead": (0.35,) * 3, "lexrank": (0.36,) * 3}, scatter=0.001)
    # Lead has no summary of the hardest topic, which lifts its own mean above LexRank's.
    scores.iloc[3:6, 0], scores.iloc[6:, 0] = np.nan, -0.4
    table = table_of(study, scores)
    own = dict(zip((s.system for s in table.sides), table.original.estimates.value, strict=True))
    assert own["lead"] > own["lexrank"] and marks(table)["LexRank"][0] is Mark.BEST
    assert "(39 of 40 topics), LexRank is best with .360, ahead of" in claims(verdict(table))[0]


def test_lower_may_be_better_and_below_zero(study):
    metric = Metric("loss", "", higher_is_better=False, lowest=None, highest=None)
    scores = made_up(study, {"lead": (-0.4, -0.38, 0.2), "lexrank": (-0.35,) * 3})
    first, second, third = claims(verdict(table := table_of(study, scores, metric)))
    assert "Lead is best with −.400, ahead of LexRank" in first
    assert "LexRank is best with −.350" in second and "LexRank overtakes Lead between 2×" in third
    assert table.sides[0].system == "lexrank" and table.retained is None


def recovery(planned, means, metric=METRIC):
    study = planned(TWINS, ["oversample=2"])
    table = table_of(study, made_up(study, dict(zip(TWINS, means, strict=True))), metric)
    (finding,) = won_back(table.comparison, metric.name, table.worst.levels)
    return f"{plain(finding.text)}: {finding.evidence}"


def test_the_share_won_back_is_of_the_systems_that_lose(planned):
    text = recovery(planned, [(0.4, 0.2), (0.35, 0.35), (0.39, 0.35), (0.35, 0.35)])
    assert text.startswith("Under oversampling at 2×, denoise wins back 75% of what Lead loses")
    assert text.endswith("it moves the score on the original by −.010")
    text = recovery(planned, [(0.4, 0.2), (0.4, 0.3), (0.4, 0.38), (0.4, 0.33)])
    assert "wins back 70% of what Lead and LexRank lose" in text
    assert "from 30% for LexRank to 90% for Lead" in text


@pytest.mark.parametrize(
    ("twin", "expected"),
    [(0.201, "we cannot tell that denoise wins back any"), (0.1, "denoise adds 50% to what")],
)
def test_a_twin_that_does_not_help_is_not_praised(planned, twin, expected):
    assert expected in recovery(planned, [(0.4, 0.2), (0.35, 0.35), (0.4, twin), (0.35, 0.35)])


def test_a_loss_is_a_rise_where_lower_is_better(planned):
    means = [(0.1, 0.5), (0.1, 0.1), (0.1, 0.2), (0.1, 0.1)]
    assert "wins back 75% of what Lead loses" in recovery(planned, means, ERRORS)
    assert "no sure loss for denoise to win back" in recovery(planned, means)


@pytest.fixture
def heard(planned, sumcurve, tmp_path):
    """A run with a simulated noise, and two variants."""
    (tmp_path / "heard.jsonl").write_text(TOWNS.read_text().replace(" the ", " thee "))
    sumcurve("corpus", "add", "heard", tmp_path / "heard.jsonl")
    return planned(["lead"], ["word-errors=0.02,0.4"], variants=["zeta=heard", "alpha=heard"])


def test_the_headline_takes_the_variant_that_was_named_first(heard):
    assert main_noise(heard, made_up(heard, {"lead": (0.4, 0.3, 0.1, 0.39, 0.2)}), METRIC) == "zeta"


@pytest.mark.parametrize(
    ("rate", "real", "expected"),
    [
        (0.2, 0.2, "−.200, where the simulation (word errors) predicts −.100"),
        (0.2, 0.2, "the real errors do more harm"),
        (0.2, 0.38, "the real errors do less harm"),
        (0.2, 0.3, "predicts −.100: no sure difference"),
        (0.57, 0.3, "more than word errors reaches in this run"),
    ],
)
def test_real_noise_is_set_against_the_line_between_two_levels(heard, rate, real, expected):
    measured = {("word-errors", 0.02): 0.1, ("word-errors", 0.4): 0.5, ("zeta", 1.0): rate}
    scores = made_up(heard, {"lead": (0.4, 0.35, 0.15, real, 0)})
    for noise in ("zeta", "word-errors"):
        (found,) = predictions(
            table_of(heard, scores, noise=noise), ErrorRates(heard.plan, measured)
        )
        text = f"{plain(found.text)}: {found.evidence}"
        assert text.startswith(f"On zeta, {rate:.0%} of the words are wrong") and expected in text
