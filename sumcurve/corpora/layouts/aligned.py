"""Line-aligned files: line N of the source is a topic, and line N of a target its reference."""

from collections.abc import Iterator
from itertools import zip_longest

from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.entry import Entry, mark_paragraphs, separate_documents
from sumcurve.corpora.layouts.folders import Words, is_counter, stem, words
from summarizers.errors import InputError

_SOURCE_WORDS = {"source", "src"}
_TARGET_WORDS = {"target", "tgt"}


def aligned_sets(files: list[Node]) -> dict[Node, list[Node]]:
    """Each source among `files`, such as test.source or test.src.txt, with its targets."""
    targets = {file: _before(file, _TARGET_WORDS) for file in files}
    prefixes = {file: _before(file, _SOURCE_WORDS) for file in files if is_source(file)}
    sets = {file: [t for t in files if targets[t] == prefix] for file, prefix in prefixes.items()}
    return {source: found for source, found in sets.items() if found}


def is_source(file: Node) -> bool:
    return _before(file, _SOURCE_WORDS) is not None


def aligned_entries(sets: dict[Node, list[Node]]) -> Iterator[Entry]:
    for source, targets in sets.items():
        prefix = f"{source.name}-" if len(sets) > 1 else ""
        if len(sets) > 1:
            source.warn("These files were read as one corpus.")
        for number, (text, *references) in aligned_lines([source, *targets], "documents"):
            documents = map(mark_paragraphs, separate_documents(text))
            where = f"{source.label}, line {number}"
            yield Entry(where, f"{prefix}{number}", [*documents], [*map(str.strip, references)])


def aligned_lines(files: list[Node], role: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its text in each file. The first has `role`, the rest references."""
    account = files[0].owner.account
    account.format = "Line-aligned files"
    account.take(role, files[0].name)
    account.take("references", *(file.name for file in files[1:]))
    for number, lines in enumerate(zip_longest(*map(Node.lines, files)), 1):
        if not any(line and line.strip() for line in lines):
            continue
        if None in lines:
            raise InputError(
                f"{files[lines.index(None)].label} ends before line {number}, and the file "
                "aligned with it goes on. Both need the same number of lines."
            )
        yield number, [line.removesuffix("\n") for line in lines]


def _before(file: Node, role: set[str]) -> Words | None:
    name = words(stem(file))
    for index, word in enumerate(name):
        rest = name[index + 1 :]
        if word in role and all(is_counter(w) or w in ("cleaned", "tagged") for w in rest):
            return name[:index]
    return None
