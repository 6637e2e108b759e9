"""A corpus in text files: a file or a folder is a topic, and references are matched by name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sumcurve.corpora.account import some
from sumcurve.corpora.disk.nodes import Node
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
    r"(?<=.)(\.(txt|text|data|md|sgml?|xml|story|vtt|srt|sbv|json|csv|tsv))+$", re.IGNORECASE
)
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|leia-?me)(\.\w+)?", re.IGNORECASE)
_DUC_TOPIC = re.compile(r"(d\d{3,5})[a-z]{1,2}", re.IGNORECASE)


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


def stem(node: Node) -> str:
    """The name without suffixes such as .txt. DUC's APW19981016.0240 has none."""
    return node.name if node.is_folder else _TEXT_SUFFIXES.sub("", node.name)


def words(name: str) -> Words:
    return tuple(re.findall(r"\d+|[^\W\d_]+", name.casefold()))


def contents(folder: Node) -> list[Node]:
    """A folder's children, less the files that only describe it."""
    about = [child for child in folder.children if _ABOUT.fullmatch(child.name)]
    not_read(about)
    return [child for child in folder.children if child not in about]


def not_read(nodes: Iterable[Node]) -> None:
    for node in nodes:
        node.warn("Not part of the corpus, and not read.")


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
