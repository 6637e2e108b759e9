"""Two versions of a topic laid along each other word by word, whatever their sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from sumcurve.noise.model import EDITED, KEPT, Sentence
from sumcurve.noise.spoken import spoken_word
from sumcurve.topic import Topic
from summarizers.text.words import chunks, join_chunks

# With fewer of its words in place, a passage may have been moved or added.
_IN_PLACE = 0.4
# Where passages in place have this share of wrong words, some others will have no right one.
_GARBLED = 0.1


class _Word(NamedTuple):
    written: str
    spoken: str
    sentence: int


@dataclass
class _Passage:
    """A sentence of the second version, and the first version's words across from it."""

    length: int = 0
    right: int = 0
    sources: Counter[int] = field(default_factory=Counter)
    stretch: list[_Word] = field(default_factory=list)

    @property
    def is_in_place(self) -> bool:
        return self.right >= _IN_PLACE * self.length


def trace_by_order(topic: Topic, rewritten: Topic) -> tuple[dict[int, Sentence], float]:
    """The rewritten sentences that stand where their originals did, and the word error rate.

    Documents pair up if both sides have as many; otherwise each side is one run of words.
    """
    first, second = _words(topic), _words(rewritten)
    if len(first) != len(second):
        first, second = ([[word for run in side for word in run]] for side in (first, second))
    pairs = [pair for runs in zip(first, second, strict=True) for pair in _pairs(*runs)]
    errors = sum(not (said and heard and said.spoken == heard.spoken) for said, heard in pairs)
    originals, texts = topic.sentences, rewritten.sentences
    verbatim, traced = set(originals), {}
    for place, passage in _in_place(_passages(pairs)).items():
        text, source = texts[place], passage.sources.most_common(1)[0][0]
        is_right = passage.right == passage.length == len(passage.stretch)
        if text == originals[source]:
            traced[place] = Sentence(text, KEPT, source)
        elif is_right or text not in verbatim:
            restored = join_chunks((word.written for word in passage.stretch), topic.language)
            traced[place] = Sentence(text, EDITED, source, None if is_right else restored)
    return traced, errors / max(sum(map(len, first)), 1)


def _words(topic: Topic) -> list[list[_Word]]:
    indices = count()
    return [
        [
            _Word(written, spoken, index)
            for text, index in zip(document, indices, strict=False)
            for written in chunks(text, topic.language)
            if (spoken := spoken_word(written))
        ]
        for document in topic.documents
    ]


def _pairs(said: list[_Word], heard: list[_Word]) -> Iterator[tuple[_Word | None, _Word | None]]:
    """An alignment with the fewest errors. A word that one side lacks is paired with None."""
    for step in Levenshtein.opcodes([w.spoken for w in said], [w.spoken for w in heard]):
        yield from zip_longest(
            said[step.src_start : step.src_end], heard[step.dest_start : step.dest_end]
        )


def _passages(pairs: list[tuple[_Word | None, _Word | None]]) -> dict[int, _Passage]:
    """A lost word goes to a passage that holds others of its sentence, if there is one."""
    passages: defaultdict[int, _Passage] = defaultdict(_Passage)
    latest = _Passage()
    lost: list[_Word] = []
    for said, heard in pairs:
        if heard:
            passages[heard.sentence].length += 1
        if said and heard:
            latest = passages[heard.sentence]
            latest.right += said.spoken == heard.spoken
            latest.sources[said.sentence] += 1
            latest.stretch += [word for word in lost if word.sentence == said.sentence] + [said]
            lost = []
        elif said:
            (latest.stretch if said.sentence in latest.sources else lost).append(said)
    return passages


def _in_place(passages: dict[int, _Passage]) -> dict[int, _Passage]:
    sure = {place: passage for place, passage in passages.items() if passage.is_in_place}
    length, right = sum(p.length for p in sure.values()), sum(p.right for p in sure.values())
    keeps_order = length > sum(passage.length for passage in passages.values()) / 2
    if not keeps_order or right > (1 - _GARBLED) * length:
        return sure
    return {n: p for n, p in passages.items() if p.sources.total() >= _IN_PLACE * p.length}
