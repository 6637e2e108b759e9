"""The results table as HTML, LaTeX and CSV."""

import math

from sumcurve.analysis import figures
from sumcurve.analysis.statistics import Estimates
from sumcurve.analysis.table import ALL_NOISES, LEADS, LEVEL_WITH_LEADER, Column, ResultsTable
from sumcurve.library.results.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, tag
from sumcurve.reports.spreadsheets import csv_text

_CSV_HEADER = "system,column,mean,low,high,topics,mark,run,run_name,metric,field,noise,where"
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After a row's end, LaTeX would read these as part of the line break.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}", '"': r'\texttt{"}', "-": "-{}", "×": r"$\times$", "–": "--",
    "−": "$-$", "\n": " ", "\r": " ",
}  # fmt: skip


def table_html(study: Study, table: ResultsTable) -> Html:
    rows = [
        [
            markup.system_name(system, study.labels[system]),
            *(_html_cell(study, table, column, system, row) for column in table.columns),
            *([_html_retained(table.retained, row)] if table.retained else []),
        ]
        for row, system in enumerate(table.systems)
    ]
    return markup.join([markup.table(_header(table), rows), markup.caption(_key(study, table))])


def table_latex(study: Study, table: ResultsTable) -> str:
    header = _header(table)
    rows = [list(map(latex_text, header))]
    for row, system in enumerate(table.systems):
        cells = [_latex_cell(study, table, column, system, row) for column in table.columns]
        if table.retained:
            cells.append(latex_text(figures.percent(table.retained.value[row])))
        rows.append([latex_text(study.labels[system]), *cells])
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    corpus = study.plan.corpus + f", where {study.where}" * bool(study.where)
    described = latex_text(f"{table.title}{noise_phrase(study, table.noise)} on {corpus}.")
    key = rf"Bold is {table.best}; $\dagger$ cannot be told from it "
    key += r"(paired permutation test, Holm, 5\%)."
    if any(_shared_mean(table, each, s) for each in table.columns for s in table.systems):
        key += " Marks go by the topics that all ranked systems share."
    key = " ".join([key, *map(latex_text, _unranked(study, table))])
    lines = [
        r"% Needs \usepackage{booktabs}",
        f"% {' '.join(study.plan.signature.split())}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{described} {key}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def table_csv(study: Study, table: ResultsTable) -> str:
    rows = [
        [system, column.title, *_numbers(table, column.estimates, row), column.mark(system)]
        for row, system in enumerate(table.systems)
        for column in table.columns
    ]
    if table.retained:
        retained = enumerate(table.systems)
        rows += [
            [system, "Retained", *_numbers(table, table.retained, row), ""]
            for row, system in retained
        ]
    scope = [study.run.id, study.run.name, table.metric.name, table.field, table.noise, study.where]
    return csv_text(_CSV_HEADER.split(","), ([*row, *scope] for row in rows))


def latex_text(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def noise_phrase(study: Study, noise: str) -> str:
    if noise == ORIGINAL:
        return ""
    return ", all noises" if noise == ALL_NOISES else f", {study.plan.noise(noise).label}"


def _header(table: ResultsTable) -> list[str]:
    titles = [column.title for column in table.columns]
    return ["System", *titles, *(["Retained"] if table.retained else [])]


def _key(study: Study, table: ResultsTable) -> str:
    key = [
        f"Bold is {table.best}; † cannot be told from it; the other ranked systems are worse.",
        *_unranked(study, table),
    ]
    if any(_shared_mean(table, each, s) for each in table.columns for s in table.systems):
        key.append("Marks go by the mean on the topics that all ranked systems share.")
    key.append("Small figures are 95% intervals.")
    if table.noise == ALL_NOISES:
        key.append("A noise's score is the mean over its levels.")
    elif table.mean:
        key.append("Mean is over the noisy levels.")
    if table.retained:
        key.append(f"Retained is the score at {table.worst.title} ÷ the original score.")
    key.append(
        "The test is a paired permutation test at 5%, made stricter for the number of pairs in a "
        "column (Holm's correction)."
    )
    return " ".join(key)


def _unranked(study: Study, table: ResultsTable) -> list[str]:
    reasons = []
    if oracles := [study.labels[system] for system in table.systems if system in study.oracles]:
        verb = "is an oracle: it sees" if len(oracles) == 1 else "are oracles: they see"
        reasons.append(
            f"{', '.join(oracles)} {verb} the references, to show a ceiling without a rank."
        )
    if any(set(column.unranked) - study.oracles for column in table.columns):
        reasons.append("A system that lacks many of the others' topics is not ranked.")
    return reasons


def _shared_mean(table: ResultsTable, column: Column, system: str) -> str:
    """Empty unless it rests on fewer topics than the system's own mean."""
    standing, row = column.standing, table.systems.index(system)
    if system not in standing.means or column.estimates.topics[row] == standing.topics:
        return ""
    return figures.score(standing.means[system], table.places)


def _html_cell(study: Study, table: ResultsTable, column: Column, system: str, row: int) -> Html:
    value, low, high, topics = (numbers[row] for numbers in column.estimates)
    mark = column.mark(system)
    dagger = tag("span.sc-mark", "†") if mark == LEVEL_WITH_LEADER else ""
    notes = [] if math.isnan(low) else [figures.span(low, high, table.places)]
    if 0 < topics < study.plan.topics:
        notes.append(f"{topics:,} of {study.plan.topics:,}")
    if shared := _shared_mean(table, column, system):
        notes.append(f"{shared} on the {column.standing.topics:,} shared")
    kind = "sc-leads" if mark == LEADS else ""
    return tag(
        f"span.{kind}",
        figures.score(value, table.places),
        dagger,
        *(tag("small", n) for n in notes),
    )


def _html_retained(retained: Estimates, row: int) -> Html:
    value, low, high, _ = (numbers[row] for numbers in retained)
    interval = "" if math.isnan(low) else f"{figures.percent(low)}–{figures.percent(high)}"
    return tag("span", figures.percent(value), tag("small", interval))


def _latex_cell(study: Study, table: ResultsTable, column: Column, system: str, row: int) -> str:
    text = latex_text(figures.score(column.estimates.value[row], table.places))
    forms = {LEADS: rf"\textbf{{{text}}}", LEVEL_WITH_LEADER: rf"{text}\rlap{{$^\dagger$}}"}
    topics = column.estimates.topics[row]
    gap = f" ({topics} of {study.plan.topics})" if 0 < topics < study.plan.topics else ""
    return forms.get(column.mark(system), text) + gap


def _numbers(table: ResultsTable, estimates: Estimates, row: int) -> list[object]:
    *values, topics = (numbers[row] for numbers in estimates)
    return [
        *(
            "" if math.isnan(value) else round(float(value), max(5, table.places + 2))
            for value in values
        ),
        int(topics),
    ]
