"""A table as LaTeX or CSV, with the run, the systems and the topics that it is of."""

import math

from sumcurve.pages.blocks import Cell, Mark, Scope, Table, Text, as_cell, plain
from sumcurve.render.spreadsheets import csv_text
from sumcurve.render.text import flat_header
from sumcurve.sharing import without_folders

_LATEX = str.maketrans({
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After a row's end, LaTeX would read these as part of the line break.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}", '"': r'\texttt{"}', "-": "-{}", "–": "--", "\n": " ", "\r": " ",
    "×": r"$\times$", "−": "$-$", "†": r"$\dagger$", "÷": r"$\div$", "±": r"$\pm$",
    "▲": r"$\uparrow$", "▼": r"$\downarrow$", "↑": r"$\uparrow$", "↓": r"$\downarrow$",
    "≈": r"$\approx$", "→": r"$\rightarrow$", "≥": r"$\geq$", "≤": r"$\leq$",
})  # fmt: skip
_LATEX_MARKS = {
    Mark.TIED: r"\dagger",
    Mark.BETTER: r"\uparrow",
    Mark.WORSE: r"\downarrow",
    Mark.UNSURE: r"\approx",
}


def table_latex(table: Table, scope: Scope) -> str:
    groups = [
        rf"\multicolumn{{{span}}}{{c}}{{{latex_text(title)}}}" for title, span in table.groups
    ]
    head = [groups, [latex_text(title) for title in table.header]]
    body = [[_latex_cell(as_cell(cell)) for cell in row] for row in table.rows]
    sentences = [table.title, *scope.lines, plain(table.caption)]
    caption = " ".join(f"{each.removesuffix('.')}." for each in sentences if each)
    lines = [
        r"% Needs \usepackage{booktabs}",
        f"% {' '.join(without_folders(scope.signature).split())}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\begin{{tabular}}{{l{('l' if table.is_prose else 'r') * (len(table.header) - 1)}}}",
        r"\toprule",
        *(" & ".join(row) + r" \\" for row in head if row),
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in body),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def table_csv(table: Table, scope: Scope) -> str:
    """A table's own records say what they are of. Otherwise three columns at the end do."""
    if table.records:
        header = list(table.records[0])
        return csv_text(header, ([_blanked(r.get(name)) for name in header] for r in table.records))
    about = ["; ".join(scope.runs), ", ".join(scope.systems), scope.topics]
    rows = ([*(_csv_cell(as_cell(cell)) for cell in row), *about] for row in table.rows)
    return csv_text([*flat_header(table), "runs", "systems", "topics"], rows)


def latex_text(text: Text) -> str:
    return without_folders(plain(text)).translate(_LATEX)


def _latex_cell(cell: Cell) -> str:
    text = latex_text(cell.text)
    if cell.mark is Mark.BEST:
        text = rf"\textbf{{{text}}}"
    elif cell.mark:
        text += rf"\rlap{{$^{_LATEX_MARKS[cell.mark]}$}}"
    note = latex_text(cell.note)
    return rf"{text} {{\scriptsize\enspace({note})}}" if note else text


def _csv_cell(cell: Cell) -> object:
    return plain(cell.text) if cell.number is None else _blanked(cell.number)


def _blanked(value: object) -> object:
    return "" if isinstance(value, float) and math.isnan(value) else value
