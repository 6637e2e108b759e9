"""Sentence splitters that need no download, on text whose sentences are known.

The files in `sentences/` were written and split by a model for this benchmark. A line is a
sentence, and a blank line ends a paragraph.
"""

import time
from collections.abc import Callable, Iterable
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from benchmarks.bench import markdown
from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.corpora.reading import open_pairs
from summarizers.text.sentences import split_sentences

Splitter = Callable[[str, str], Iterable[str]]
Paragraphs = list[list[str]]
_TIMED_ARTICLES = 300


def splitters() -> dict[str, Splitter]:
    import nupunkt
    import sentencex
    from icu4py.breakers import SentenceBreaker
    from yasbd import BoundaryDetector

    detector: Callable[[str], Any] = cache(BoundaryDetector)
    return {
        "sumcurve": split_sentences,
        "sentencex": lambda text, language: sentencex.segment(language, text),
        "yasbd": lambda text, language: detector(language).segment(text),
        "nupunkt": lambda text, _: nupunkt.sent_tokenize(text),
        "ICU": lambda text, language: SentenceBreaker(text, f"{language}@ss=standard"),
    }


def known_sentences(data: Path) -> dict[str, tuple[str, Paragraphs]]:
    """Each set's language and paragraphs."""
    references = sorted((data / "duc2004" / "models").iterdir())
    sets = {
        "DUC 2004 references": ("en", [_lines(path.read_text("utf-8")) for path in references]),
        "ACLSum": ("en", [topic.sentences for topic in aclsum_topics()[-100:]]),
    }
    for path in sorted(Path(__file__).with_name("sentences").glob("*.txt")):
        paragraphs = path.read_text("utf-8").split("\n\n")
        sets[path.stem] = path.stem[:2], list(map(_lines, paragraphs))
    return sets


def errors(split: Splitter, language: str, paragraphs: Paragraphs) -> int:
    """Boundaries missed, plus boundaries invented."""
    return sum(
        len(_boundaries(sentences) ^ _boundaries(split(" ".join(sentences), language)))
        for sentences in paragraphs
    )


def measure(data: Path) -> str:
    sets, pairs = known_sentences(data), open_pairs(data / "cnn").texts
    articles = [next(pairs)[0] for _ in range(_TIMED_ARTICLES)]
    rows, seconds = [], {}
    for name, split in splitters().items():
        counts = [errors(split, *known) for known in sets.values()]
        started = time.process_time()
        for article in articles:
            list(split(article, "en"))
        seconds[name] = time.process_time() - started
        rows.append([name, *counts, f"{seconds[name] / seconds['sumcurve']:.2f}"])
    sizes = [f"{name} ({sum(map(len, known[1])):,})" for name, known in sets.items()]
    return markdown(["Wrong boundaries in (sentences)", *sizes, "CPU time, ours = 1"], rows)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _boundaries(sentences: Iterable[str]) -> set[int]:
    """Counted in letters and digits, since splitters differ in the spaces that they keep."""
    return set(accumulate(sum(map(str.isalnum, sentence)) for sentence in sentences)) - {0}
