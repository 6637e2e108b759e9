"""Line-aligned files: line N of the source is a topic, and line N of a target its reference."""

from collections.abc import Iterator
from itertools import zip_longest

from sumcurve.corpora.disk.decoding import read_lines
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.entry import Document, Entry, mark_paragraphs, separate_documents
from sumcurve.corpora.layouts.names import Words, is_counter, stem, words
from summarizers.errors import InputError

_SOURCE_WORDS = {"source", "src"}
_TARGET_WORDS = {"target", "tgt"}


def aligned_sets(files: list[Node]) -> dict[Node, list[Node]]:
    """Each source among `files`, such as test.source or test.src.txt, with its targets."""
    targets: dict[Words, list[Node]] = {}
    for file in files:
        if (prefix := _before(file, _TARGET_WORDS)) is not None:
            targets.setdefault(prefix, []).append(file)
    prefixes = {file: _before(file, _SOURCE_WORDS) for file in files}
    return {
        file: targets[prefix]
        for file, prefix in prefixes.items()
        if prefix is not None and prefix in targets
    }


def is_source(file: Node) -> bool:
    return _before(file, _SOURCE_WORDS) is not None


def aligned_entries(sets: dict[Node, list[Node]]) -> Iterator[Entry]:
    for source, targets in sets.items():
        prefix = f"{source.name}-" if len(sets) > 1 else ""
        files = [source, *targets]
        source.owner.account.take("documents", source.name)
        source.owner.account.take("references", *(target.name for target in targets))
        for number, lines in enumerate(zip_longest(*map(read_lines, files)), 1):
            if not any(line and line.strip() for line in lines):
                continue
            if None in lines:
                raise InputError(
                    f"{files[lines.index(None)].label} ends before line {number}, and the file "
                    "aligned with it goes on. Both need one line for each topic."
                )
            documents: list[Document] = [*map(mark_paragraphs, separate_documents(lines[0]))]
            references: list[Document] = [line.strip() for line in lines[1:]]
            yield Entry(
                f"{source.label}, line {number}", f"{prefix}{number}", documents, references
            )


def _before(file: Node, role: set[str]) -> Words | None:
    name = words(stem(file))
    for index, word in enumerate(name):
        rest = name[index + 1 :]
        if word in role and all(is_counter(w) or w in ("cleaned", "tagged") for w in rest):
            return name[:index]
    return None
