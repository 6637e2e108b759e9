"""Telling from a file or folder how the corpus in it is laid out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from sumcurve.corpora.disk.decoding import read_lines
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.entry import Entry
from sumcurve.corpora.layouts.aligned import aligned_entries, aligned_sets, is_source
from sumcurve.corpora.layouts.folders import (
    TopicFiles,
    folder_entries,
    match,
    match_apart,
    match_together,
    story_entries,
)
from sumcurve.corpora.layouts.names import (
    DOCUMENT_WORDS,
    REFERENCE_WORDS,
    contents,
    not_read,
    only_names,
    words,
)
from sumcurve.corpora.layouts.sgml import is_sgml
from sumcurve.corpora.notices import some
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.subtitles import SUBTITLE_SUFFIXES, is_subtitles
from sumcurve.corpora.tables.columns import expected_keys
from sumcurve.corpora.tables.entries import table_entries
from sumcurve.corpora.tables.formats import TABLE_FORMATS, table_format
from sumcurve.corpora.tables.row import column_key
from summarizers.errors import InputError

_PLAIN = "Text files"


@dataclass(frozen=True)
class Layout:
    name: str
    entries: Iterator[Entry]


def find_layout(root: Node, options: ReadOptions) -> Layout:
    if options.references:
        return _with_references(root, root.owner.open(options.references), options)
    return _folder(root, options) if root.is_folder else _file(root, options)


def _with_references(root: Node, references: Node, options: ReadOptions) -> Layout:
    if not root.is_folder and root.suffix in (*TABLE_FORMATS, ".story"):
        raise InputError(f"{root.label} holds its own references. Leave out --references.")
    if root.is_folder or references.is_folder:
        return _text_files(match_apart(root, references), options)
    if _kind_of_text(root) != _PLAIN:
        return _text_files([TopicFiles(root, [root], [references])], options)
    return Layout("Line-aligned files", aligned_entries({root: [references]}))


def _file(file: Node, options: ReadOptions) -> Layout:
    if file.suffix == ".story":
        return Layout("Story files", story_entries([file]))
    name = table_format(file).name
    if file.suffix not in TABLE_FORMATS and name == "CSV" and not _has_header(file, options):
        if not options.no_references:
            raise InputError(
                f"{file.label} is not a table, and text alone has no references. "
                "Say where they are with --references, or go without them with --no-references."
            )
        if is_source(file):
            return Layout("Line-aligned files", aligned_entries({file: []}))
        return _text_files([TopicFiles(file, [file], [])], options)
    return Layout(name, table_entries([file], options))


def _folder(folder: Node, options: ReadOptions) -> Layout:
    children = contents(folder)
    if not children:
        raise InputError(f"{folder.label} holds no files to read.")
    if len(children) == 1:
        only = children[0]
        return _folder(only, options) if only.is_folder else _file(only, options)
    if topics := _documents_beside_references(children):
        return _text_files(topics, options)
    if sets := aligned_sets([child for child in children if not child.is_folder]):
        used = {*sets, *(target for targets in sets.values() for target in targets)}
        not_read(child for child in children if child not in used)
        _warn_if_joined(list(sets))
        return Layout("Line-aligned files", aligned_entries(sets))

    files = [file for child in children for file in child.files()]
    if stories := [file for file in files if file.suffix == ".story"]:
        not_read(file for file in files if file.suffix != ".story")
        return Layout("Story files", story_entries(stories))
    tables = [file for file in files if file.suffix in TABLE_FORMATS]
    if tables and 2 * len(tables) >= len(files):
        not_read(file for file in files if file.suffix not in TABLE_FORMATS)
        _warn_if_joined(tables)
        names = dict.fromkeys(table_format(file).name for file in tables)
        return Layout(", ".join(names), table_entries(tables, options))

    topics = match_together(folder)
    if not options.no_references and not any(topic.references for topic in topics):
        raise InputError(
            f"{folder.label}: found no references. Say where they are with --references, or put "
            "them in a folder named 'references' beside one named 'documents'. "
            "To go without them, use --no-references."
        )
    return _text_files(topics, options)


def _documents_beside_references(children: list[Node]) -> list[TopicFiles]:
    folders = [child for child in children if child.is_folder]
    references = [node for node in folders if only_names(words(node.name), REFERENCE_WORDS)]
    if not references:
        return []
    others = [node for node in folders if node not in references]
    documents = [node for node in others if only_names(words(node.name), DOCUMENT_WORDS)]
    if len(references) > 1 or len(documents) > 1:
        raise InputError(
            f"{some([node.label for node in references + documents])}: more than one folder could "
            "be meant. Give the documents' folder, and the references' with --references."
        )
    if not documents:
        rest = [child for child in children if child not in references]
        if len(others) != 1 or len(rest) > 1:
            return match(rest, contents(references[0]))
        # The one folder may hold the topics, or be the only topic.
        documents = others
    not_read(child for child in children if child not in references + documents)
    return match_apart(documents[0], references[0])


def _text_files(topics: list[TopicFiles], options: ReadOptions) -> Layout:
    first = next((file for topic in topics for file in topic.documents), None)
    kind = _kind_of_text(first) if first else _PLAIN
    unit = "folder" if any(topic.node.is_folder for topic in topics) else "file"
    return Layout(f"{kind}, a {unit} a topic", folder_entries(topics, options))


def _kind_of_text(file: Node) -> str:
    start = "".join(_first_lines(file))
    if file.suffix in SUBTITLE_SUFFIXES or is_subtitles(start):
        return "Subtitles"
    return "DUC SGML" if is_sgml(start) else _PLAIN


def _has_header(file: Node, options: ReadOptions) -> bool:
    keys = expected_keys(options)
    return any(
        sum(column_key(cell[:200]) in keys for cell in line.split(separator, 100)) > 1
        for line in _first_lines(file)
        for separator in ",;\t"
    )


def _first_lines(file: Node) -> list[str]:
    return list(islice(read_lines(file), 30))


def _warn_if_joined(files: list[Node]) -> None:
    for file in files if len(files) > 1 else []:
        file.warn("These files were read as one corpus.")
