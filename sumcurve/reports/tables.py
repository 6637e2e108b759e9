"""The results table as HTML, LaTeX and CSV."""

import math

from sumcurve.analysis import figures
from sumcurve.analysis.standing import RANKED_SHARE
from sumcurve.analysis.statistics import Estimates
from sumcurve.analysis.table import ALL_NOISES, LEADS, LEVEL_WITH_LEADER, MEAN, Column, ResultsTable
from sumcurve.library.study import Study
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, tag
from sumcurve.reports.spreadsheets import csv_text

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
    key = f"Bold is {_best(table)}; † cannot be told from it; the rest are worse. "
    counts = (column.estimates.topics for column in table.columns)
    if any(((topics > 0) & (topics < RANKED_SHARE * topics.max())).any() for topics in counts):
        key += f"A system with under {RANKED_SHARE:.0%} of the topics is not ranked. "
    return markup.join([markup.table(_header(table), rows), markup.caption(key, _method(table))])


def table_latex(study: Study, table: ResultsTable, title: str) -> str:
    header = _header(table)
    rows = [list(map(latex_text, header))]
    for row, system in enumerate(table.systems):
        cells = [_latex_cell(study, table, column, system, row) for column in table.columns]
        if table.retained:
            cells.append(latex_text(figures.percent(table.retained.value[row])))
        rows.append([latex_text(study.labels[system]), *cells])
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    described = latex_text(f"{title}{noise_phrase(study, table.noise)} on {study.plan.corpus}.")
    key = rf"Bold is {_best(table)}; $\dagger$ cannot be told from it "
    key += r"(paired permutation test, Holm, 5\%)."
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


def table_csv(table: ResultsTable) -> str:
    rows = [
        [system, column.title, *_numbers(column.estimates, row), column.mark(system)]
        for row, system in enumerate(table.systems)
        for column in table.columns
    ]
    if table.retained:
        retained = enumerate(table.systems)
        rows += [
            [system, "Retained", *_numbers(table.retained, row), ""] for row, system in retained
        ]
    return csv_text(["system", "column", "mean", "low", "high", "topics", "mark"], rows)


def latex_text(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def noise_phrase(study: Study, noise: str) -> str:
    if noise == ORIGINAL:
        return ""
    return ", all noises" if noise == ALL_NOISES else f", {study.plan.noise(noise).label}"


def _header(table: ResultsTable) -> list[str]:
    titles = [column.title for column in table.columns]
    return ["System", *titles, *(["Retained"] if table.retained else [])]


def _method(table: ResultsTable) -> str:
    method = "Paired permutation tests at 5%, Holm-corrected over all pairs in a column. "
    method += "Small figures are 95% intervals."
    if table.noise == ALL_NOISES:
        method += " A noise's score is the mean over its levels."
    elif table.columns[-1].title == MEAN:
        method += " Mean is over the noisy levels."
    return f"{method} Retained is {table.worst.title} ÷ original." if table.retained else method


def _best(table: ResultsTable) -> str:
    return "highest" if table.metric.higher_is_better else "lowest"


def _html_cell(study: Study, table: ResultsTable, column: Column, system: str, row: int) -> Html:
    value, low, high, topics = (numbers[row] for numbers in column.estimates)
    mark = column.mark(system)
    dagger = tag("span.sc-mark", "†") if mark == LEVEL_WITH_LEADER else ""
    notes = [] if math.isnan(low) else [figures.span(low, high, table.places)]
    if 0 < topics < study.plan.topics:
        notes.append(f"{topics:,} of {study.plan.topics:,}")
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


def _numbers(estimates: Estimates, row: int) -> list[object]:
    *values, topics = (numbers[row] for numbers in estimates)
    return [*("" if math.isnan(value) else round(float(value), 5) for value in values), int(topics)]
