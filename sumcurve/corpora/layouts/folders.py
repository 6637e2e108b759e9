"""A corpus in text files: a file or a folder is a topic, and references are matched by name."""

from dataclasses import dataclass

from sumcurve.corpora.account import some
from sumcurve.corpora.disk.nodes import Node
from sumcurve.corpora.layouts.names import (
    REFERENCE_WORDS,
    TopicNames,
    contents,
    is_counter,
    only_names,
    stem,
    words,
)
from sumcurve.corpora.options import ReadOptions
from summarizers.errors import InputError


@dataclass(frozen=True)
class TopicFiles:
    node: Node
    documents: list[Node]
    references: list[Node]


def match_apart(documents: Node, references: Node, options: ReadOptions) -> list[TopicFiles]:
    """Topics whose references lie in a folder of their own."""
    return match(_topic_nodes(documents, references), _reference_nodes(references), options)


def match_together(folder: Node, options: ReadOptions) -> list[TopicFiles]:
    """Topics whose references lie among the documents: a.txt and a.summary.txt, or a/ref1.txt."""
    children = contents(folder)
    if any(_is_own_reference(child, folder) for child in children) and not _named_pairs(children):
        return [_topic_folder(folder)]
    if all(child.is_folder for child in children):
        return [_topic_folder(child) for child in children]
    references = [child for child in children if is_marked(child)]
    return match([child for child in children if not is_marked(child)], references, options)


def match(topics: list[Node], references: list[Node], options: ReadOptions) -> list[TopicFiles]:
    names = TopicNames(topics)
    matched = {topic: TopicFiles(topic, _files(topic), []) for topic in topics}
    unmatched = []
    for reference in references:
        found = names.matching(reference)
        if len(found) > 1:
            both = some([topic.label for topic in found])
            raise InputError(f"{reference.label} could belong to several topics: {both}.")
        if found:
            matched[found[0]].references.extend(_files(reference))
        else:
            unmatched.append(reference)
    if unmatched and not (matched and (options.skip_incomplete or options.no_references)):
        raise InputError(
            f"{some([node.label for node in unmatched])}: no topic has this name. A reference is "
            "named after its topic, as storm.txt or storm.1.txt for storm.txt or a folder storm. "
            "Leave out such references with --skip-incomplete."
        )
    for node in unmatched:
        node.warn("No topic has this name, so the reference was left out.")
        node.owner.account.skipped.append(f"{node.label}: no topic has this name")
    for topic in matched.values():
        if len(topic.documents) > 1 and _stems(topic.documents) == _stems(topic.references):
            topic.node.warn(
                "Read as one topic, though its references are named like its documents. "
                "If each file is a topic, import the folder by itself."
            )
    return list(matched.values())


def _topic_nodes(documents: Node, references: Node) -> list[Node]:
    if not documents.is_folder:
        return [documents]
    apart = references.path.resolve()
    nodes = [
        n for n in contents(documents) if n.name != references.name or n.path.resolve() != apart
    ]
    # An archive often wraps its contents in one more folder; but that may be the only topic.
    if len(nodes) == 1 and nodes[0].is_folder:
        names = TopicNames(nodes)
        if not any(map(names.matching, _reference_nodes(references))):
            return _topic_nodes(nodes[0], references)
    return nodes


def _reference_nodes(references: Node) -> list[Node]:
    if not references.is_folder:
        return [references]
    nodes = contents(references)
    if len(nodes) == 1 and nodes[0].is_folder:
        name = nodes[0].name
        if name == references.name or only_names(words(name), REFERENCE_WORDS):
            return _reference_nodes(nodes[0])
    return nodes


def _topic_folder(folder: Node) -> TopicFiles:
    topic = TopicFiles(folder, [], [])
    for child in contents(folder):
        side = topic.references if _is_own_reference(child, folder) else topic.documents
        side.extend(_files(child))
    return topic


def _named_pairs(children: list[Node]) -> bool:
    """True for article_1.txt with summary_1.txt, and so on for other numbers."""
    marked = [child for child in children if is_marked(child)]
    names = TopicNames(child for child in children if not is_marked(child))
    return all(map(names.matching, marked))


def _is_own_reference(node: Node, topic: Node) -> bool:
    name, prefix = words(stem(node)), words(topic.name)
    return only_names(
        name[len(prefix) :] if name[: len(prefix)] == prefix else name, REFERENCE_WORDS
    )


def is_marked(node: Node) -> bool:
    """True for a name that ends in a word such as "summary"."""
    name = [word for word in words(stem(node)) if not is_counter(word)]
    return bool(name) and name[-1] in REFERENCE_WORDS


def _files(node: Node) -> list[Node]:
    if not node.is_folder:
        return [node]
    return [file for child in contents(node) for file in _files(child)]


def _stems(files: list[Node]) -> list[str]:
    return list(map(stem, files))
