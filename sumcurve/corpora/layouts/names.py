"""What the names of files and folders say: their topic, and whether they hold references."""

import re
from collections.abc import Iterable

from sumcurve.corpora.disk.nodes import Node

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
