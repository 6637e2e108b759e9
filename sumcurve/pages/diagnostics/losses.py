"""What each system loses to the noise, the main cause, and what a filter won back."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from sumcurve.analysis import diagnostics, figures
from sumcurve.analysis.frames import CLEAN, Level, at
from sumcurve.analysis.gaps import Gap, Verdict
from sumcurve.analysis.recovery import Recovery, loss_of, recoveries
from sumcurve.analysis.sides import Side
from sumcurve.analysis.statistics import TIE
from sumcurve.metrics.diagnostics.changes import CHANGED, PARTS
from sumcurve.pages import run_facts
from sumcurve.pages.blocks import Block, Caption, Cell, Notice, Sentence, Span, Table, Text, Tone
from sumcurve.pages.charts.palette import named
from sumcurve.pages.overview.findings import share_won_back, won_back
from sumcurve.pages.overview.results import Results
from sumcurve.summary import Outcome
from summarizers.filters import DENOISE, FILTERS

_WORD_CAUSES = {
    "shuffled": "the shuffle put other sentences first",
    "repeated": "it repeats itself",
    "injected": "it takes in injected text",
}
_GARBLED, _UNKNOWN = "the sentences that it chose are garbled", "not known"
_NO_SUMMARY = (Outcome.EMPTY, Outcome.REFUSED, Outcome.MALFORMED)
_KEY = "A main cause accounts for over half of the loss, or else of the words that changed."
_NO_TWINS = "To see what denoise would win back, run again with --denoise."


def loss_section(results: Results) -> Iterator[Block]:
    study, metric, level = results.study, results.chosen.metric, results.level
    if level == CLEAN:
        yield Caption("This is the original text. Losses and their causes are shown under a noise.")
        return
    comparison = results.comparison
    losses = {side: loss_of(comparison, side, metric.name, [level]) for side in comparison.sides}
    ranked = sorted((s for s in losses if losses[s].topics), key=lambda s: losses[s].gains.mean())
    if not ranked:
        yield run_facts.no_scores(results.chosen)
        return
    causes = _Causes(results)
    sure = {
        s: causes.main(s.system, losses[s]) for s in ranked if losses[s].verdict is Verdict.WORSE
    }
    yield _headline(results, ranked, losses, sure)
    yield from (finding.sentence for finding in won_back(comparison, metric.name, [level]))
    filters = {name: recoveries(comparison, metric.name, [level], name) for name in FILTERS}
    filters = {name: by_side for name, by_side in filters.items() if by_side}
    places, rows = comparison.places(metric.name), []
    for side in ranked:
        gap, link = losses[side], run_facts.topics_link(results.query, side.system, CLEAN, level)
        change = figures.signed(gap.difference, places)
        no_loss = "it gains" if gap.is_significant else "no sure loss"
        rows.append([
            named(study, side.system),
            f"{figures.score(gap.mean_b, places)} → {figures.score(gap.mean_a, places)}",
            Cell(change, hover=figures.evidence(gap, places), link=link),
            sure.get(side) or Span(no_loss, Tone.MUTED),
            *(_won_back_cell(by_side, side, places) for by_side in filters.values()),
        ])  # fmt: skip
    title = results.chosen.metric.title(results.chosen.statistic)
    header = ["System", title, "Change", "Main cause", *(f"Won back by {name}" for name in filters)]
    key = [_KEY] if DENOISE.name in filters else [_KEY, _NO_TWINS]
    yield Table(header, rows, caption=" ".join(key) if sure else "", is_prose=True)
    if "changes" not in study.plan.all_metrics:
        yield _no_record(results)


def score_splits(results: Results) -> Iterator[Block]:
    """Where a noise does two things at once, what each of them costs."""
    study, chosen, noise = results.study, results.chosen, results.noise
    levels = [level for level in study.levels[1:] if level[0] == noise]
    if garbled := {n: split for n in levels if (split := _garbling(results, n)) is not None}:
        title, parts, splits = "A bad choice, or a garbled one?", ("choice", "garbling"), garbled
        key = (
            "Choice is what remains when the chosen sentences get their words back; "
            "garbling is the rest. Written summaries cannot be split so."
        )
    elif alone := diagnostics.shuffle_alone(study, noise):
        title, parts = "The shuffle, or the added text?", ("shuffle", "added text")
        splits = {n: split for n in levels if (split := _shuffling(results, n)) is not None}
        key = (
            f"This noise also shuffles each document. {study.plan.condition_label(*alone)} does "
            "only that, and gives the first part; the rest comes with the added text."
        )
    else:
        return
    if not splits:
        return
    places = figures.places_for(chosen.metric, chosen.scores)
    whole = pd.concat([s.assign(both=s["first"] + s["rest"]) for s in splits.values()], axis=1)
    rows: list[list[Text]] = [
        [named(study, system), *(figures.signed(change, places) for change in changes)]
        for system, *changes in whole.dropna(how="all").itertuples()
    ]
    about = (
        f"The change in {chosen.metric.title(chosen.statistic)} from the original, in two parts."
    )
    groups = [("", 1), *((study.plan.level_label(*level), 3) for level in splits)]
    header = ["System", *(part for _ in splits for part in (*parts, "both"))]
    yield Table(header, rows, title, f"{about} {key}", groups)


class _Causes:
    """Looks for what explains a loss: first in the score, and then in the words that changed."""

    def __init__(self, results: Results) -> None:
        self._results = results

    def main(self, system: str, loss: Gap) -> str:
        def is_most(part: float) -> bool:
            return part / loss.difference > 0.5

        if outcome := self._missing_summaries(system, loss):
            return f"more of its answers are {outcome}"
        if self._misheard is not None and is_most(self._misheard[system]):
            return "it copies wrong names and numbers from the noisy input"
        if self._garbling is not None and is_most(self._garbling["rest"][system]):
            return _GARBLED
        if self._shuffling is not None and is_most(self._shuffling["first"][system]):
            return "it depends on the order of the sentences"
        before, after = (traits["seen"][system] for traits in self._traits)
        if after < before / 2:
            return f"it sees only {figures.part(after)} of the input"
        return self._changed_words(system)

    def _missing_summaries(self, system: str, loss: Gap) -> str:
        """The most frequent kind, if the topics that newly lack a summary hold most of the loss."""
        row = list(self._results.study.labels).index(system)
        clean, noisy = (counts[:, row] for counts in self._without_summary)
        is_new = np.logical_and(noisy.any(axis=0), ~clean.any(axis=0))[loss.has_both]
        if loss.gains[is_new].sum() > loss.gains.sum() / 2:
            return ""
        return _NO_SUMMARY[int(noisy.sum(axis=1).argmax())]

    def _changed_words(self, system: str) -> str:
        if self._changes.empty or np.isnan(self._changes[CHANGED][system]):
            return _UNKNOWN
        shares, word_errors = self._changes.loc[system], self._results.rates.of(self._results.level)
        part = max(PARTS, key=shares.__getitem__)
        if part in _WORD_CAUSES and shares[part] > shares[CHANGED] / 2:
            return _WORD_CAUSES[part]
        changed = f"{figures.part(shares[CHANGED])} of its summary"
        # Only a system that chooses sentences is asked whether it chose Lead's.
        chooses = not np.isnan(self._traits[1]["is_lead"][system])
        if chooses and word_errors > shares[CHANGED] and self._garbling is None:
            return _GARBLED
        if shares[CHANGED] <= TIE:
            return _UNKNOWN
        if chooses:
            return f"it chooses other sentences, which make up {changed}"
        if _has_temperature(Side(self._results.study, system)):
            return f"it rewrites {changed}, partly by chance, as it varies from call to call"
        return f"{'errors in the input change' if word_errors > 0 else 'it rewrites'} {changed}"

    @cached_property
    def _without_summary(self) -> list[np.ndarray]:
        """On the original and under the noise: counts by outcome, system and topic."""
        results, systems = self._results, list(self._results.study.labels)
        frames = run_facts.outcomes_by_topic(results.library, results.study)
        return [
            np.nan_to_num([at(frames[name], systems, *level).to_numpy() for name in _NO_SUMMARY])
            for level in (CLEAN, results.level)
        ]

    @cached_property
    def _traits(self) -> list[pd.DataFrame]:
        """On the original and under the noise."""
        results = self._results
        frames = results.figures("seen", "is_lead")
        return [diagnostics.means_at(results.study, frames, n) for n in (CLEAN, results.level)]

    @cached_property
    def _changes(self) -> pd.DataFrame:
        results = self._results
        return diagnostics.means_at(results.study, results.statistics("changes"), results.level)

    @cached_property
    def _misheard(self) -> pd.Series | None:
        results, metric = self._results, self._results.chosen.metric
        if "misheard" not in metric.statistics or results.chosen.statistic == "invented":
            return None
        scores = {"misheard": results.library.scores(results.study, metric.name, "misheard")}
        return diagnostics.means_at(results.study, scores, results.level)["misheard"]

    @cached_property
    def _garbling(self) -> pd.DataFrame | None:
        return _garbling(self._results, self._results.level)

    @cached_property
    def _shuffling(self) -> pd.DataFrame | None:
        return _shuffling(self._results, self._results.level)


def _has_temperature(side: Side) -> bool:
    """A request that names none gets the server's, which is above 0."""
    if not (side.planned and side.planned.can_vary and "options" in side.planned.resolved):
        return False
    return side.planned.resolved["options"].get("temperature") != 0


def _garbling(results: Results, level: Level) -> pd.DataFrame | None:
    """The change split at the score that the chosen sentences have without their word errors."""
    study, chosen = results.study, results.chosen

    def read() -> pd.DataFrame:
        return study.scores(results.library.db, chosen.metric.name, chosen.statistic, restored=True)

    halfway = at(results.cached("restored", read), list(study.labels), *level)
    if np.isnan(halfway.to_numpy()).all():
        return None
    return diagnostics.split_change(study, chosen.scores, level, halfway)


def _shuffling(results: Results, level: Level) -> pd.DataFrame | None:
    """The change split at the score under the shuffle alone."""
    study, scores = results.study, results.chosen.scores
    if (alone := diagnostics.shuffle_alone(study, level[0])) in (None, level):
        return None
    return diagnostics.split_change(study, scores, level, at(scores, list(study.labels), *alone))


def _headline(
    results: Results, ranked: list[Side], losses: dict[Side, Gap], causes: dict[Side, str]
) -> Sentence:
    """Random changes with any input, and nobody can choose an oracle, so others come first."""
    study, chosen = results.study, results.chosen
    opening, title = run_facts.opening(study, results.level), chosen.metric.title(chosen.statistic)
    losers = [side for side in ranked if side in causes]
    losers.sort(key=lambda side: side.is_oracle or study.kinds[side.system] == "random")
    if not losers:
        return Sentence(f"{opening}, we cannot tell that any system does worse in {title}.")
    side, places = losers[0], results.comparison.places(chosen.metric.name)
    before, after = (figures.score(n, places) for n in (losses[side].mean_b, losses[side].mean_a))
    verb = "loses most" if side == ranked[0] and len(ranked) > 1 else "loses"
    cause = "" if causes[side] == _UNKNOWN else f": {causes[side]}"
    claim = f" {verb} in {title} ({before} → {after}){cause}."
    evidence = figures.evidence(losses[side], places)
    return Sentence([f"{opening}, ", named(study, side.system), claim], evidence)


def _won_back_cell(by_side: dict[Side, Recovery | None], side: Side, places: int) -> Cell | Text:
    if (recovery := by_side.get(side)) is None:
        return figures.MISSING if side in by_side else ""
    share = share_won_back(recovery)
    text = share if recovery.gain.is_significant else f"cannot tell ({share})"
    return Cell(text, hover=figures.evidence(recovery.gain, places))


def _no_record(results: Results) -> Notice:
    run = results.study.run
    remedy = f"To add one, which calls no system: sumcurve score {run.id}"
    if run.bundle:
        remedy = "It was loaded from a bundle, so one can be added only where it was run."
    return Notice(
        f"This run was stored without a record of which words the noise changed. {remedy}"
    )
