"""A corpus in text files: a file or a folder is a topic, and references are matched by name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sumcurve.corpora.account import some
from sumcurve.corpora.disk.nodes import Node, not_read
from sumcurve.corpora.options import ReadOptions
from summarizers.errors import InputError

Words = tuple[str, ...]

REFERENCE_WORDS = frozenset({
    "reference", "references", "ref", "refs", "summary", "summaries", "sum", "gold", "model",
    "models", "target", "targets", "tgt", "abstract", "abstracts", "highlights",
    "resumo", "resumos", "sumário", "sumários", "referência", "referências", "referencias",
})  # fmt: skip
DOCUMENT_WORDS = frozenset({
    "document", "documents", "doc", "docs", "article", "articles", "text", "texts", "source",
    "sources", "src", "topics", "input", "inputs", "texto", "textos", "documentos",
})  # fmt: skip
_QUALIFIERS = frozenset({"human", "manual", "standard", "news", "annotator"})
_TEXT_SUFFIXES = re.compile(
    r"(?<=.)(\.(txt|text|data|md|sgml?|xml|story|vtt|srt|sbv|lrc|json|csv|tsv))+$", re.IGNORECASE
)
_DUC_TOPIC = re.compile(r"(d\d{3,5})[a-z]{1,2}", re.IGNORECASE)


@dataclass(frozen=True)
class TopicFiles:
    node: Node
    documents: list[Node]
    references: list[Node]


def match_apart(documents: Node, references: Node, options: ReadOptions) -> list[TopicFiles]:
    """Topics whose references lie in a folder of their own."""
    return match(_topic_nodes(documents, references), _reference_nodes(references), options)


def match_beside(children: list[Node], options: ReadOptions) -> list[TopicFiles]:
    """Topics whose references lie in the one of `children` that is named so. Else none."""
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
            return match(rest, references[0].children, options)
        # The one folder may hold the topics, or be the only topic.
        documents = others
    not_read(child for child in children if child not in references + documents)
    return match_apart(documents[0], references[0], options)


def match_together(folder: Node, options: ReadOptions) -> list[TopicFiles]:
    """Topics whose references lie among the documents: a.txt and a.summary.txt, or a/ref1.txt."""
    children = folder.children
    references = [child for child in children if is_marked(child)]
    topics = [child for child in children if not is_marked(child)]
    # As article_1.txt with summary_1.txt, and so on for other numbers.
    are_pairs = all(map(TopicNames(topics).matching, references))
    if any(_is_own_reference(child, folder) for child in children) and not are_pairs:
        return [_topic_folder(folder)]
    if all(child.is_folder for child in children):
        return [_topic_folder(child) for child in children]
    return match(topics, references, options)


def match(topics: list[Node], references: list[Node], options: ReadOptions) -> list[TopicFiles]:
    names = TopicNames(topics)
    matched = {topic: TopicFiles(topic, topic.files(), []) for topic in topics}
    unmatched = []
    for reference in references:
        found = names.matching(reference)
        if len(found) > 1:
            both = some([topic.label for topic in found])
            raise InputError(f"{reference.label} could belong to several topics: {both}.")
        if found:
            matched[found[0]].references.extend(reference.files())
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
    for topic in matched.values():
        if topic.documents[1:] and [*map(stem, topic.documents)] == [*map(stem, topic.references)]:
            topic.node.warn(
                "Read as one topic, though its references are named like its documents. "
                "If each file is a topic, import the folder by itself."
            )
    return list(matched.values())


def _topic_nodes(documents: Node, references: Node) -> list[Node]:
    if not documents.is_folder:
        return [documents]
    apart = references.path.resolve()
    nodes = [n for n in documents.children if n.name != apart.name or n.path.resolve() != apart]
    # An archive often wraps its contents in one more folder; but that may be the only topic.
    if len(nodes) == 1 and nodes[0].is_folder:
        names = TopicNames(nodes)
        if not any(map(names.matching, _reference_nodes(references))):
            return _topic_nodes(nodes[0], references)
    return nodes


def _reference_nodes(references: Node) -> list[Node]:
    nodes = references.children if references.is_folder else [references]
    if len(nodes) == 1 and (only := nodes[0]).is_folder:
        is_wrapper = only.name == references.name or only_names(words(only.name), REFERENCE_WORDS)
        return _reference_nodes(only) if is_wrapper else nodes
    return nodes


def _topic_folder(folder: Node) -> TopicFiles:
    topic = TopicFiles(folder, [], [])
    for child in folder.children:
        side = topic.references if _is_own_reference(child, folder) else topic.documents
        side.extend(child.files())
    return topic


def _is_own_reference(node: Node, topic: Node) -> bool:
    name, prefix = words(stem(node)), words(topic.name)
    return only_names(
        name[len(prefix) :] if name[: len(prefix)] == prefix else name, REFERENCE_WORDS
    )


def is_marked(node: Node) -> bool:
    """True for a name that ends in a word such as "summary"."""
    name = [word for word in words(stem(node)) if not is_counter(word)]
    return bool(name) and name[-1] in REFERENCE_WORDS


def stem(node: Node) -> str:
    """The name without suffixes such as .txt. DUC's APW19981016.0240 has none."""
    return node.name if node.is_folder else _TEXT_SUFFIXES.sub("", node.name)


def words(name: str) -> Words:
    return tuple(re.findall(r"\d+|[^\W\d_]+", name.casefold()))


def is_counter(word: str) -> bool:
    """What tells one reference of a topic from the next: 1, 2 or A, B."""
    return word.isdigit() or len(word) == 1


def only_names(name: Words, role: frozenset[str]) -> bool:
    """True for a name such as summaries-gold or ref2, which states a role and nothing else."""
    return not role.isdisjoint(name) and all(
        word in role or word in _QUALIFIERS or is_counter(word) for word in name
    )


class TopicNames:
    """Finds the topic that a reference is named after."""

    def __init__(self, topics: Iterable[Node]) -> None:
        self._by_stem: dict[str, list[Node]] = {}
        self._by_words: dict[Words, list[Node]] = {}
        self._by_alias: dict[Words, list[Node]] = {}
        for topic in topics:
            name = stem(topic)
            self._by_stem.setdefault(name, []).append(topic)
            self._by_words.setdefault(words(name), []).append(topic)
            # DUC's d30001t has the references D30001.M.100.T.A and so on.
            duc = _DUC_TOPIC.fullmatch(name)
            alias = tuple(w for w in words(duc[1] if duc else name) if w not in DOCUMENT_WORDS)
            self._by_alias.setdefault(alias, []).append(topic)

    def matching(self, reference: Node) -> list[Node]:
        """The topics with the longest name that leaves only counters and words like "summary"."""
        if exact := self._by_stem.get(stem(reference)):
            return exact
        whole = words(stem(reference))
        for name in (whole, tuple(word for word in whole if word not in REFERENCE_WORDS)):
            for end in range(len(name), 0, -1):
                if found := self._by_words.get(name[:end]) or self._by_alias.get(name[:end]):
                    return found
                last = name[end - 1]
                if not (is_counter(last) or last in REFERENCE_WORDS or last in _QUALIFIERS):
                    break
        return []
