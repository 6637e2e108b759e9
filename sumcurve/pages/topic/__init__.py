"""Topic: what did they write? Summaries side by side, beside the source."""

from collections.abc import Iterator
from functools import partial

from sumcurve.analysis.frames import CLEAN, Level, at, row_means
from sumcurve.analysis.relatives import families
from sumcurve.analysis.sides import Side
from sumcurve.analysis.table import last_level, main_noise
from sumcurve.library.library import Library
from sumcurve.library.results.case import topic_titles
from sumcurve.library.results.study import Study
from sumcurve.pages.blocks import Block, Notice
from sumcurve.pages.compare.slices import filter_notice
from sumcurve.pages.query import level_key
from sumcurve.pages.selection import Selection, choose_selection, scope_of
from sumcurve.pages.topic.columns import Series, SummaryColumn, series_of, summary_columns
from sumcurve.pages.topic.listing import Listing
from sumcurve.pages.topic.query import BY_DIFFERENCE, BY_SCORE, DIFFERENCES, MATCHES, Query
from sumcurve.pages.topic.reasons import reasons
from sumcurve.pages.topic.sheet import fact_tables, sheet
from sumcurve.pages.view import Choices, View
from summarizers.registry import SYSTEMS

__all__ = ["Query", "build"]


def build(library: Library, query: Query) -> View[Query]:
    choices = Choices(_with_run(library, query))
    chosen = choose_selection(library, choices)
    sides = _choose_sides(library, choices, chosen)
    series = series_of(library, chosen, sides, _choose_levels(choices, chosen, sides))
    titles = library.cached(chosen.study, "titles", lambda: topic_titles(library.db, chosen.study))
    topic = choices.optional("topic", _topic_labels(library, chosen.study, titles))
    if len(series) > 1:
        choices.one("order", {BY_DIFFERENCE: "Largest difference", BY_SCORE: "Worst score"})
    # Every topic falls short of a perfect ROUGE.
    metric = chosen.metric
    if query.flawed or metric.role == "error" or metric.name in ("answered", "facts"):
        choices.one("flawed", {False: "All", True: "Only flawed"})

    studies = [chosen.study, *(side.study for side in sides)]
    names = list(dict.fromkeys(each.name for each in series))
    conditions = dict.fromkeys(each.condition for each in series)
    what = f"Topic {titles.get(topic, topic)}" if topic else "Topics"
    return choices.view(
        f"{what}: {', '.join([*names, *conditions, chosen.title])}",
        _blocks(library, choices, chosen, series, titles),
        scope_of(studies, names),
        runs=list(dict.fromkeys(study.run.id for study in studies)),
    )


def _blocks(
    library: Library,
    choices: Choices[Query],
    chosen: Selection,
    series: list[Series],
    titles: dict[str, str],
) -> Iterator[Block]:
    yield from filter_notice(chosen.study)
    if not series:
        yield Notice("Choose a system and a level.")
        return
    if (topic := choices.query.topic) is None:
        yield from Listing(library, chosen, series, titles, choices.query).blocks()
        return
    seed, samples = _choose_draws(choices, series)
    columns = summary_columns(library, series, chosen.study.topics.index(topic), seed, samples)
    _choose_marks(choices, chosen.study, columns)
    yield Listing(library, chosen, series, titles, choices.query).steps(topic)
    yield sheet(columns, chosen, choices.query)
    yield from fact_tables(columns)
    yield from reasons(columns, choices.query)


def _with_run(library: Library, query: Query) -> Query:
    """A link that names only sides is about the first one's run."""
    runs = {str(number): number for number in library.runs}
    if query.run is not None or not query.side:
        return query
    return query.replace(run=runs.get(query.side[0].partition(":")[0]))


def _choose_sides(library: Library, choices: Choices[Query], chosen: Selection) -> list[Side]:
    """From any run. The chosen run's are offered first."""
    own = chosen.whole
    offered = {Side(own, system).key: label for system, label in own.labels.items()}
    for run in library.runs.values():
        if run.id != own.run.id:
            # Only its labels are needed, so its topics are not read.
            other = Study(run, [])
            labels = library.cached(other, "labels", partial(getattr, other, "labels"))
            offered |= {
                f"{run.id}:{s}": f"{text} ({run.name}, run {run.id})" for s, text in labels.items()
            }
    default = [Side(own, system).key for system in _first_pair(chosen)]
    keys = (key.partition(":") for key in choices.several("side", offered, default, noun="system"))
    return [Side(library.study(int(run)), system) for run, _, system in keys]


def _first_pair(chosen: Selection) -> list[str]:
    """The team's own before the built-in ones, the better before the worse, and a twin last."""
    study = chosen.study
    systems = [system for system in study.labels if system not in study.oracles]
    means = chosen.metric.direction * row_means(at(chosen.scores, systems, *CLEAN))
    ranked = list(means.sort_values(ascending=False, kind="stable").index) or list(study.labels)
    first, *others = sorted(ranked, key=lambda system: study.kinds[system] in SYSTEMS)
    family = families(study)
    rivals = [system for system in others if family[system] != family[first]] or others
    return [first, *rivals[:1]]


def _choose_levels(choices: Choices[Query], chosen: Selection, sides: list[Side]) -> list[Level]:
    """By default, several sides are shown under the noise, and one beside its clean summary."""
    studies = [chosen.study, *(side.study for side in sides)]
    labels = {at: study.plan.condition_label(*at) for study in studies for at in study.levels}
    by_key = {level_key(*level): level for level in labels}
    noisy = last_level(chosen.study, main_noise(chosen.study, chosen.scores, chosen.metric))
    default = dict.fromkeys([CLEAN, noisy] if len(sides) == 1 else [noisy])
    keys = choices.several(
        "at",
        {key: labels[level] for key, level in by_key.items()},
        [level_key(*level) for level in default],
        noun="level",
    )
    return [level for key, level in by_key.items() if key in keys]


def _choose_draws(choices: Choices[Query], series: list[Series]) -> tuple[int, list[int]]:
    """The seed of the noise, and the samples of the systems that can vary."""
    seed, samples = 0, [0]
    if (seeds := max(each.seeds for each in series)) > 1:
        seed = choices.one("seed", {n: f"Seed {n}" for n in range(seeds)})
    if (most := max(each.samples for each in series)) > 1:
        samples = choices.several("sample", {n: f"Sample {n}" for n in range(most)}, [0])
    return seed, sorted(samples) or [0]


def _choose_marks(choices: Choices[Query], study: Study, columns: list[SummaryColumn]) -> None:
    """One side starts on the references' words, since its tags already say what changed."""
    marks = {DIFFERENCES: "Differences"} if len(columns) > 1 else {}
    if study.plan.has_references:
        marks[MATCHES] = "Reference words"
    is_one_side = len({column.series.side for column in columns}) == 1
    if marks:
        choices.one("marks", marks, MATCHES if is_one_side and MATCHES in marks else None)


def _topic_labels(library: Library, study: Study, titles: dict[str, str]) -> dict[str, str]:
    def labels() -> dict[str, str]:
        return {
            name: f"{titles[name]} · {name}" if name in titles else name for name in study.topics
        }

    return library.cached(study, "topic labels", labels)
