"""Telling from a file or folder how the corpus in it is laid out."""

from collections.abc import Iterator
from itertools import islice

from sumcurve.corpora.disk.nodes import Node, not_read
from sumcurve.corpora.entry import Entry
from sumcurve.corpora.layouts import folders
from sumcurve.corpora.layouts.aligned import aligned_entries, aligned_sets, is_source
from sumcurve.corpora.layouts.folders import TopicFiles, is_marked, stem
from sumcurve.corpora.layouts.text_files import file_documents, file_reference, is_sgml, read_story
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.tables.columns import corpus_columns
from sumcurve.corpora.tables.entries import table_entries
from sumcurve.corpora.tables.row import column_key
from sumcurve.corpora.tables.sample import TABLE_FORMATS, table_format
from sumcurve.corpora.timed import SUBTITLE_SUFFIXES, is_timed
from summarizers.errors import InputError

_PLAIN = "Text files"


def find_entries(root: Node, options: ReadOptions) -> Iterator[Entry]:
    if not options.references:
        return _folder(root, options) if root.is_folder else _file(root, options)
    references = root.owner.open(options.references)
    if not root.is_folder and root.suffix in (*TABLE_FORMATS, ".story"):
        raise InputError(f"{root.label} holds its own references. Leave out --references.")
    if root.is_folder or references.is_folder:
        return _text_files(folders.match_apart(root, references, options), options)
    if _kind_of_text(root) != _PLAIN:
        return _text_files([TopicFiles(root, [root], [references])], options)
    return aligned_entries({root: [references]})


def _file(file: Node, options: ReadOptions) -> Iterator[Entry]:
    if file.suffix == ".story":
        return _stories([file])
    if file.suffix in TABLE_FORMATS or table_format(file) != "CSV" or _has_header(file, options):
        return table_entries([file], options)
    if not options.no_references:
        raise InputError(
            f"{file.label} is not a table, and text alone has no references. "
            "Say where they are with --references, or go without them with --no-references."
        )
    if is_source(file):
        return aligned_entries({file: []})
    return _text_files([TopicFiles(file, [file], [])], options)


def _folder(folder: Node, options: ReadOptions) -> Iterator[Entry]:
    children = folder.children
    if not children:
        raise InputError(f"{folder.label} holds no files to read.")
    if len(children) == 1:
        return find_entries(children[0], options)
    if topics := folders.match_beside(children, options):
        return _text_files(topics, options)
    if sets := aligned_sets([child for child in children if not child.is_folder]):
        used = {*sets, *(target for targets in sets.values() for target in targets)}
        not_read(child for child in children if child not in used)
        return aligned_entries(sets)

    files = [file for child in children for file in child.files()]
    if stories := [file for file in files if file.suffix == ".story"]:
        not_read(file for file in files if file.suffix != ".story")
        return _stories(stories)
    tables = [file for file in files if file.suffix in TABLE_FORMATS]
    others = [file for file in files if file.suffix not in TABLE_FORMATS]
    # A table with a reference beside it is one recording.
    if tables and len(tables) >= len(others) and not (others and all(map(is_marked, others))):
        not_read(others)
        return table_entries(tables, options)

    topics = folders.match_together(folder, options)
    if not options.no_references and not any(topic.references for topic in topics):
        raise InputError(
            f"{folder.label}: found no references. Say where they are with --references, or put "
            "them in a folder named 'references' beside one named 'documents'. "
            "To go without them, use --no-references."
        )
    return _text_files(topics, options)


def _stories(files: list[Node]) -> Iterator[Entry]:
    files[0].owner.account.format = "Story files"
    for file in files:
        article, highlights = read_story(file)
        yield Entry(file.label, stem(file), [article], [highlights])


def _text_files(topics: list[TopicFiles], options: ReadOptions) -> Iterator[Entry]:
    if first := next((topic for topic in topics if topic.documents), None):
        account = first.node.owner.account
        unit = "folder" if any(topic.node.is_folder for topic in topics) else "file"
        account.format = f"{_kind_of_text(first.documents[0])}, a {unit} a topic"
        account.take("first topic's documents", *(file.name for file in first.documents))
        if not options.no_references:
            account.take("first topic's references", *(file.name for file in first.references))
    for topic in topics:
        documents = [text for file in topic.documents for text in file_documents(file, options)]
        references = map(file_reference, topic.references)
        yield Entry(topic.node.label, stem(topic.node), documents, [*references])


def _kind_of_text(file: Node) -> str:
    if file.suffix in TABLE_FORMATS:
        return table_format(file)
    start = "".join(islice(file.lines(), 30))
    if file.suffix in SUBTITLE_SUFFIXES or is_timed(start):
        return "Subtitles or timed text"
    return "DUC SGML" if is_sgml(start) else _PLAIN


def _has_header(file: Node, options: ReadOptions) -> bool:
    keys = corpus_columns(options).keys
    return any(
        sum(column_key(cell[:200]) in keys for cell in line.split(separator, 100)) > 1
        for line in islice(file.lines(), 30)
        for separator in ",;\t"
    )
