"""All that Diagnostics says and draws, for the page, the report and the minutes alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from store.connection import Database
from sumcurve.analysis import diagnostics as analysis
from sumcurve.analysis import figures
from sumcurve.analysis.curves import curve_points
from sumcurve.analysis.frames import Level, at
from sumcurve.analysis.sweeps import find_sweeps
from sumcurve.library.results.study import Study
from sumcurve.metrics.diagnostics.changes import CHANGED, PARTS
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import NOISES, ORIGINAL
from sumcurve.reports import markup, run_facts
from sumcurve.reports.charts.curve_charts import curve_charts, mean_points, sweep_charts
from sumcurve.reports.charts.line_chart import ChartSpec
from sumcurve.reports.diagnostics import tables
from sumcurve.reports.markup import Html, join, tag
from sumcurve.reports.paper_tables import achieved_tables
from sumcurve.reports.pin import Block, Gone, Pin

_CHARTS = {
    CHANGED: "Words that the clean summary lacks",
    "seen": "Share of the input that the model saw",
    "words": "Words in a summary",
}
_AXES = {"seen": "Share of the input", "words": "Words"}
_MEASURED = {
    "Size multiple": "the number of the input's sentences, as a multiple of the original's",
    "Mean similarity": "how alike two of the input's sentences are, from 0 to 1",
    "Word error rate": "wrong, lost and extra words, as a share of the original's words",
    "Character error rate": "wrong, lost and extra characters, as a share of the original's",
    "Slot error rate": "missed and false sentence ends, as a share of the true ones",
}
_MAIN_CAUSES = {
    "shuffled": "Most of those come from sentences that were shuffled to the front",
    "repeated": "Most of those repeat what the summary has already",
    "injected": "Most of those come from injected text",
}


@dataclass(frozen=True)
class Diagnostics:
    """It holds no connection, so a page can keep it between clicks."""

    study: Study
    traits: dict[str, pd.DataFrame]
    changes: dict[str, pd.DataFrame]
    filtering: dict[str, pd.DataFrame]
    """These two are empty for a run that was stored without them."""
    achieved: dict[str, Html]
    remarks: pd.DataFrame

    @classmethod
    def of(cls, db: Database, study: Study) -> "Diagnostics":
        def every_field(name: str) -> dict[str, pd.DataFrame]:
            metric = study.plan.all_metrics.get(name)
            return (
                {field: study.scores(db, name, field) for field in metric.statistics}
                if metric
                else {}
            )

        traits = study.cell_figures(db, *tables.TRAITS_READ)
        found = every_field("changes"), every_field("filtering")
        achieved = achieved_tables(study, study.achieved(db))
        return cls(study, traits, *found, achieved, study.remarks(db))

    def answer(self, level: Level) -> Html:
        """Whose summaries the noise changed most, and how."""
        if level[0] == ORIGINAL:
            return Html()
        if not self.changes:
            run = self.study.run
            remedy = (
                "It was loaded from a bundle, so one can be added only where it was run."
                if run.bundle
                else f"To add one, which calls no system: sumcurve score {run.id}"
            )
            return markup.notice(
                f"This run was stored without a record of which words the noise changed. {remedy}"
            )
        if not (worst := self.most_changed(level)):
            return Html()
        row = analysis.means_at(self.study, self.changes, level).loc[worst[0]]
        name = tag("b", markup.system_name(worst[0], self.study.labels[worst[0]]))
        said = " are not in its summaries of the original text. "
        cause = max(PARTS, key=row.__getitem__)
        if cause in _MAIN_CAUSES and 2 * row[cause] > row[CHANGED]:
            said += f"{_MAIN_CAUSES[cause]}."
        place = self.study.plan.condition_label(*level)
        opening = f"{place}: {figures.part(row[CHANGED])} of the words from "
        return tag("div.sc-verdict", tag("p", opening, name, said))

    def most_changed(self, level: Level) -> list[str]:
        """One system or none. Random changes with any input, and nobody can choose an oracle."""
        if not self.changes:
            return []
        shares = analysis.means_at(self.study, self.changes, level)[CHANGED].dropna()
        aside = [
            s for s in shares.index if s in self.study.oracles or self.study.kinds[s] == "random"
        ]
        rivals = shares.drop(aside)
        return list((rivals if len(rivals) else shares).nlargest(1).index)

    def charts(self, noise: str, systems: Sequence[str]) -> dict[str, ChartSpec]:
        """Those that have something to show under this noise."""
        frames, charts = self.traits | self.changes, {}
        for name, title in _CHARTS.items():
            if name not in frames:
                continue
            points = mean_points(frames[name])
            values = points.loc[points["noise"].isin([noise, ORIGINAL]), "value"]
            if values.min() < 1 if name == "seen" else values.max() > 0:
                is_share = name != "words"
                charts[name] = curve_charts(
                    self.study,
                    points[points["system"].isin(systems)].dropna(),
                    _AXES.get(name, "Share of the summary's words"),
                    title=title,
                    share=is_share,
                    write=figures.percent if is_share else "{:.0f}".format,
                    noises=[noise],
                    height=340,
                )[noise]
        return charts

    def causes(self, level: Level) -> Html:
        if level[0] == ORIGINAL or not self.changes:
            return Html()
        found = analysis.means_at(self.study, self.changes, level)
        return self._section(
            "How the summaries changed", level, tables.causes_table(self.study, found)
        )

    def hits(self, level: Level) -> Html:
        if not self.filtering:
            return Html()
        found = analysis.filter_hits(self.study, self.filtering, level)
        table = tables.hits_table(self.study, found) if len(found) else Html()
        if table and level[0] not in (ORIGINAL, *NOISES):
            table += markup.caption(
                "This noise keeps no record, so what it added was found by aligning the two texts."
            )
        return self._section("What denoise dropped", level, table)

    def noise(self, noise: str) -> Html:
        if not (table := self.achieved.get(noise)):
            return Html()
        key = tables.key({term: meaning for term, meaning in _MEASURED.items() if term in table})
        return _section(
            "What the noise did", run_facts.about_noise(self.study, noise) + table + key
        )

    def systems(self, level: Level) -> Html:
        plan, summary = self.study.plan, analysis.system_summary(self.study, self.traits, level)
        planned = plan.topics_at(level[0]) * plan.seeds_of(level[0])
        table = tables.systems_table(self.study, summary, planned)
        return self._section("Lengths, time and flags", level, table)

    def failures(self) -> Html:
        table = run_facts.remarks_table(self.study, self.remarks) if len(self.remarks) else Html()
        return _section("Failures and warnings, over the whole run", table)

    def _section(self, title: str, level: Level, body: Html) -> Html:
        return _section(f"{title}: {self.study.plan.condition_label(*level)}", body)


def score_splits(
    db: Database, study: Study, scores: pd.DataFrame, metric: Metric, field: str, noise: str
) -> Html:
    """Where a noise does two things at once, what each of them costs."""
    if noise == ORIGINAL:
        return Html()
    systems, levels = list(study.labels), [each for each in study.levels if each[0] == noise]
    restored = study.scores(db, metric.name, field, restored=True)
    alone = analysis.shuffle_alone(study, noise)
    if noise in restored.index.get_level_values("noise"):
        title, parts = "A bad choice, or a garbled one?", ("choice", "garbling")
        halfway = {level: at(restored, systems, *level) for level in levels}
        key = (
            "Choice is what remains when the chosen sentences get their words back; "
            "garbling is the rest. Written summaries cannot be split so."
        )
    elif analysis.adds_and_shuffles(noise) and levels != [alone]:
        title, parts = "The shuffle, or the added text?", ("shuffle", "added text")
        if alone is None:
            hint = "This noise also shuffles. Add its level 1, which does only that, to tell."
            return _section(title, markup.caption(hint))
        halfway = {level: at(scores, systems, *alone) for level in levels if level != alone}
        key = (
            f"This noise also shuffles each document. {study.plan.condition_label(*alone)} does "
            "only that, and gives the first part; the rest comes with the added text."
        )
    else:
        return Html()
    splits = {
        study.plan.level_label(*level): analysis.split_change(study, scores, level, middle)
        for level, middle in halfway.items()
    }
    table = tables.split_table(study, splits, parts, figures.places_for(metric, scores))
    lower = " (lower is better)" * (not metric.higher_is_better)
    about = f"The change in {metric.title(field)}{lower} from the original, in two parts. "
    return _section(title, join([table, markup.caption(about, key)]))


def diagnostics_pin(pin: Pin) -> Iterator[Block]:
    study, found = pin.study, Diagnostics.of(pin.db, pin.study)
    noise = pin.one("noise", study.levels[-1][0])
    if not (levels := [level for level in study.levels if level[0] == noise]):
        raise Gone("A noise")
    level = pin.level("level") if pin.one("level") else levels[-1]
    yield from (run_facts.about(study, pin.metric, pin.field), found.answer(level))
    yield from found.charts(noise, pin.systems("lines")).values()
    yield found.causes(level)
    yield score_splits(pin.db, study, pin.scores, pin.metric, pin.field, noise)
    yield from (found.hits(level), found.noise(noise), found.systems(level))
    ends = list(dict.fromkeys([study.levels[0], pin.level("sweep")]))
    titled = pin.metric.title(pin.field), figures.places_for(pin.metric, pin.scores)
    for sweep in find_sweeps(study):
        yield from sweep_charts(study, sweep, curve_points(pin.scores), ends, *titled)
    yield found.failures()


def _section(title: str, body: Html) -> Html:
    return body and join([markup.heading(title), body])
