"""The ways in which people, editors and spreadsheets save the same content."""

import codecs
import csv
import gzip
import json
import shutil
import unicodedata
from pathlib import Path

from tests.corpora.writing import (
    csv_text,
    grid_of,
    json_text,
    table_text,
    write,
    write_excel,
    write_parquet,
    write_table,
    write_tree,
    write_zip,
)

LITTER = b"\x00\x05\x16\x07 not text \x81"


def _crlf(text):
    return text.replace("\n", "\r\n")


def _decomposed(text):
    return unicodedata.normalize("NFD", text)


# Text to text, within cells too.
SPELLINGS = {
    "decomposed-accents": _decomposed,
    "no-break-spaces": lambda text: text.replace(" caf", "\xa0caf").replace(" Pe", "\u202fPe"),
    "soft-hyphens": lambda text: text.replace("Ships", "Sh\xadips").replace(
        "crowds", "cro\u200bwds"
    ),
}

# A file's text to its content.
SAVINGS = {
    "utf-8-bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "cp1252": lambda text: text.encode("cp1252"),
    "crlf": _crlf,
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed-line-ends": lambda text: text.replace("\n", "\r\n", 1),
    "bom-crlf": lambda text: _crlf(text).encode("utf-8-sig"),
    "utf-16-crlf": lambda text: _crlf(text).encode("utf-16"),
    "cp1252-crlf": lambda text: _crlf(text).encode("cp1252"),
    "no-final-line-end": lambda text: text.rstrip("\n"),
    "blank-lines-below": lambda text: text + "\n  \n\n",
    "ctrl-z": lambda text: text + "\n" * 100 + "\x1a",
}

# One record to another.
RECORD_EDITS = {
    "names-in-capitals": lambda record: {name.upper(): value for name, value in record.items()},
    "names-with-spaces": lambda record: {f" {name} ": value for name, value in record.items()},
    "columns-reversed": lambda record: dict(reversed(record.items())),
    "extra-column": lambda record: record | {"Remarks": "seen, twice"},
}

# One grid of cells to another.
GRID_EDITS = {
    "title": lambda grid: [["Results, second quarter"], [], *grid],
    "padded-title": lambda grid: [["Results", *[""] * (len(grid[0]) - 1)], *grid],
    "export-details": lambda grid: [["Exported", "2024-03-01"], ["Source", "desk"], [], *grid],
    "empty-rows": lambda grid: [[], *grid[:2], [], [" "], *grid[2:]],
    "bare-separators": lambda grid: [*grid, *[[""] * len(grid[0])] * 2],
    "empty-last-column": lambda grid: [[*cells, ""] for cells in grid],
    "empty-first-column": lambda grid: [["", *cells] for cells in grid],
    "index-column": lambda grid: [[number or "", *cells] for number, cells in enumerate(grid)],
    "header-repeated": lambda grid: [*grid[:2], grid[0], *grid[2:]],
}

# A grid to a file's content.
CSV_DIALECTS = {
    "semicolons": lambda grid: csv_text(grid, ";"),
    "tabs": lambda grid: csv_text(grid, "\t"),
    "bars": lambda grid: csv_text(grid, "|"),
    "all-quoted": lambda grid: csv_text(grid, quoting=csv.QUOTE_ALL),
    "spaces-after-commas": lambda grid: "".join(
        ", ".join(csv_text([[cell]]).rstrip("\n") for cell in cells) + "\n" for cells in grid
    ),
    "code-fence": lambda grid: f"```csv\n{csv_text(grid)}```\n",
    "separator-line": lambda grid: "sep=;\n" + csv_text(grid, ";"),
    "european-excel": lambda grid: _crlf(
        csv_text([["Results, final"], [], *_decimal_commas(grid)], ";")
    ).encode("cp1252"),
}

# Records to a file's content.
JSON_SHAPES = {
    "escaped": json.dumps,
    "wrapped": lambda records: json_text({"version": 2, "data": records}),
    "by-column": lambda records: json_text(
        {name: dict(enumerate(record[name] for record in records)) for name in records[0]}
    ),
    "one-a-line": lambda records: table_text(".jsonl", records),
}
JSON_LINES_SHAPES = {
    "escaped": lambda records: "\n".join(map(json.dumps, records)),
    "empty-lines": lambda records: "\n" + table_text(".jsonl", records).replace("\n", "\n \n"),
    "indented": lambda records: "".join(map(json_text, records)),
    "one-list": json_text,
    "joined-with-boms": lambda records: b"".join(
        table_text(".jsonl", [record]).encode("utf-8-sig") for record in records
    ),
}


def table_forms(suffix):
    """Each form is a function of a path with this suffix and of records, and returns a path."""
    forms = {"clean": write_table}
    for name, edit in RECORD_EDITS.items():
        forms[name] = lambda path, records, f=edit: write_table(path, list(map(f, records)))
    for name, spell in SPELLINGS.items():
        forms[name] = lambda path, records, f=spell: write_table(path, _respelled(records, f))
    forms["null-row"] = lambda path, records: write_table(
        path, [*records, dict.fromkeys(records[0])]
    )
    for name, pack in FILE_PACKINGS.items():
        forms[name] = lambda path, records, f=pack: f(write_table(path, records))
    if suffix == ".parquet":
        return forms | _parquet_forms()
    if suffix == ".xlsx":
        return forms | _excel_forms()
    for name, save in SAVINGS.items():
        forms[name] = lambda path, records, f=save: write(path, f(table_text(suffix, records)))
    forms["named-txt"] = lambda path, records: write(
        path.with_suffix(".txt"), _crlf(table_text(suffix, records)).encode("utf-16")
    )
    if suffix in (".csv", ".tsv"):
        return forms | _separated_forms(suffix)
    for name, shape in (JSON_SHAPES if suffix == ".json" else JSON_LINES_SHAPES).items():
        forms[name] = lambda path, records, f=shape: write(path, f(records))
    return forms


def folder_forms():
    """Each form is a function of a folder and of its files' texts, and returns a path."""
    forms = {"clean": write_tree}
    for name, save in (SAVINGS | SPELLINGS).items():
        forms[name] = lambda folder, files, f=save: write_tree(
            folder, {name: f(text) for name, text in files.items()}
        )
    for name, edit in TREE_EDITS.items():
        forms[name] = lambda folder, files, f=edit: write_tree(folder, f(files))
    return forms


def archive_forms():
    """The same for archives of a folder."""
    forms = {"zip": lambda folder, files: write_zip(folder.with_suffix(".zip"), files)}
    for name, edit in (TREE_EDITS | ZIP_EDITS).items():
        forms[f"zip-{name}"] = lambda folder, files, f=edit: forms["zip"](folder, f(files))
    forms["zip-in-zip"] = lambda *given: FILE_PACKINGS["zip"](forms["zip"](*given))
    for kind in ("tar", "gztar", "bztar", "xztar"):
        forms[kind] = lambda folder, files, kind=kind: Path(
            shutil.make_archive(folder, kind, write_tree(folder, files))
        )
    return forms


def _littered(files):
    folders = {Path(name).parent for name in files} | {Path()}
    names = (".DS_Store", "Thumbs.db", "desktop.ini", "~$notes.txt")
    return files | {str(folder / name): LITTER for folder in folders for name in names}


def _as_macos_packs(files):
    forks = {f"__MACOSX/{Path(name).parent}/._{Path(name).name}": LITTER for name in files}
    return {_decomposed(name): content for name, content in (_littered(files) | forks).items()}


def _wrapped(files):
    return {f"My corpus (2)/{name}": content for name, content in files.items()}


def without_utf8_flag(path):
    content = bytearray(path.read_bytes())
    for signature, offset in ((b"PK\x03\x04", 7), (b"PK\x01\x02", 9)):
        start = -1
        while (start := content.find(signature, start + 1)) >= 0:
            content[start + offset] &= ~0x08
    return write(path, content)


TREE_EDITS = {
    "litter": _littered,
    "readme": lambda files: files | {"README.md": "# About these files\n"},
    "wrapped": _wrapped,
    "decomposed-names": lambda files: {_decomposed(name): text for name, text in files.items()},
}
ZIP_EDITS = {
    "macos": lambda files: _as_macos_packs(_wrapped(files)),
    "backslashes": lambda files: {name.replace("/", "\\"): text for name, text in files.items()},
    "windows-text": lambda files: {
        name: SAVINGS["cp1252-crlf"](text) for name, text in files.items()
    },
}

# A file to another that holds it.
FILE_PACKINGS = {
    "suffix-in-capitals": lambda path: path.rename(path.with_suffix(path.suffix.upper())),
    "gzip": lambda path: write(Path(f"{path}.gz"), gzip.compress(path.read_bytes())),
    "zip": lambda path: write_zip(path.with_name("outer.zip"), {path.name: path.read_bytes()}),
    "macos-zip": lambda path: write_zip(
        path.with_suffix(".zip"), _as_macos_packs(_wrapped({path.name: path.read_bytes()}))
    ),
}


def _separated_forms(suffix):
    separator = "," if suffix == ".csv" else "\t"
    forms = {}
    for name, edit in GRID_EDITS.items():
        forms[name] = lambda path, records, f=edit: write(
            path, csv_text(f(grid_of(records)), separator)
        )
    for name, dialect in CSV_DIALECTS.items() if suffix == ".csv" else ():
        forms[name] = lambda path, records, f=dialect: write(path, f(grid_of(records)))
    return forms


def _excel_forms():
    forms = {
        "notes-sheet": lambda path, records: write_excel(path, [["Notes"]], grid_of(records)),
        "two-sheets": lambda path, records: write_excel(
            path, grid_of(records[:1]), grid_of(records[1:])
        ),
        "escaped-returns": lambda path, records: write_table(
            path, _respelled(records, lambda text: text.replace("\n", "_x000D_\n"))
        ),
        "typed-numbers": lambda path, records: write_table(
            path, _respelled(records, lambda text: float(text) if text.isdigit() else text)
        ),
    }
    for name, edit in GRID_EDITS.items():
        forms[name] = lambda path, records, f=edit: write_excel(path, f(grid_of(records)))
    return forms


def _parquet_forms():
    return {
        "row-groups": lambda path, records: write_parquet(path, records, row_group_size=1),
        "zstd": lambda path, records: write_parquet(path, records, compression="zstd"),
        "index-column": lambda path, records: write_parquet(
            path, [record | {"__index_level_0__": n} for n, record in enumerate(records)]
        ),
        "crlf-in-cells": lambda path, records: write_parquet(path, _respelled(records, _crlf)),
    }


def _respelled(records, spell):
    return [
        {name: spell(value) if isinstance(value, str) else value for name, value in record.items()}
        for record in records
    ]


def _decimal_commas(grid):
    return [[str(c).replace(".", ",") if isinstance(c, float) else c for c in row] for row in grid]
