"""A clean topic laid along its noisy twin: for each word, what was heard in its place."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from rapidfuzz.distance import Levenshtein

from sumcurve.noise.fitted.model import Word, parse_words, sentence_sizes
from sumcurve.noise.fitted.numbers import WORDS, in_digits, running_words
from sumcurve.noise.spoken import spoken_word
from sumcurve.noise.transcript import Slot, Transcript
from sumcurve.noise.twins import Pair
from sumcurve.topic import Topic


@dataclass
class AlignedPair:
    slots: list[Slot]
    words: list[Word]
    breaks: set[int]
    """The slots after which a noisy passage ends."""
    repeats: list[int]
    """For each noisy passage, the words that it repeats from the one before it."""

    @cached_property
    def heard(self) -> list[list[str]]:
        return [list(map(spoken_word, slot.heard)) for slot in self.slots]

    @cached_property
    def sizes(self) -> list[str]:
        return sentence_sizes(self.slots)

    @cached_property
    def wrong(self) -> list[bool]:
        return [heard != [word.spoken] for heard, word in zip(self.heard, self.words, strict=True)]


def align(pair: Pair, numbers: str = "", symbols: Mapping[str, str] = {}) -> AlignedPair:
    slots = [slot for document in running_words(pair.clean, numbers, symbols) for slot in document]
    words = parse_words(slots, pair.clean.language)
    noisy = [slot for document in _heard(pair.noisy, numbers) for slot in document]
    noisy, repeats = _without_repeats(noisy, [word.spoken for word in words])
    for slot in slots:
        slot.heard = []
    breaks = set()
    owners = _owners([word.spoken for word in words], [spoken_word(slot.said) for slot in noisy])
    for index, heard in zip(owners, noisy, strict=True):
        slots[index].heard.append(heard.said)
        if heard.ends_passage:
            breaks.add(index)
    return AlignedPair(slots, words, breaks, repeats)


def _heard(noisy: Topic, numbers: str) -> Transcript:
    """Numbers are spelled one way, since "two thousand twenty" for 2020 is no error."""
    if numbers != WORDS:
        return running_words(noisy)
    documents = [[in_digits(text, noisy.language) for text in each] for each in noisy.documents]
    return running_words(replace(noisy, documents=documents), WORDS)


def _without_repeats(noisy: list[Slot], said: list[str]) -> tuple[list[Slot], list[int]]:
    """Recognisers that work in overlapping windows write the words at each edge twice."""
    said_twice = {first for first, second in pairwise(said) if first == second}
    kept: list[Slot] = []
    repeats, before = [], list[str]()
    for _, group in groupby(noisy, key=lambda slot: slot.sentence):
        passage = list(group)
        words = [spoken_word(slot.said) for slot in passage]
        sizes = range(min(len(before), len(words)), 0, -1)
        size = next((n for n in sizes if before[-n:] == words[:n]), 0)
        if size == 1 and words[0] in said_twice:
            size = 0
        kept += passage[size:]
        repeats.append(size)
        before = words
    return kept, repeats


def _owners(said: list[str], heard: list[str]) -> Iterator[int]:
    """For each heard word, the index of the said word that it stands for or follows."""
    said_end = heard_end = 0
    for block in Levenshtein.opcodes(said, heard).as_matching_blocks():
        wrong_said, wrong_heard = said[said_end : block.a], heard[heard_end : block.b]
        if wrong_said:
            yield from (said_end + n for n in _owners_by_letters(wrong_said, wrong_heard))
        else:
            yield from [max(said_end - 1, 0)] * len(wrong_heard)
        yield from range(block.a, block.a + block.size)
        said_end, heard_end = block.a + block.size, block.b + block.size


def _owners_by_letters(said: list[str], heard: list[str]) -> Iterator[int]:
    """In a stretch of wrong words, each goes to the word that has most letters across from it."""
    if len(said) == 1 or not heard:
        yield from [0] * len(heard)
        return
    said_letters, heard_letters = " ".join(said), " ".join(heard)
    starts = list(accumulate((len(word) + 1 for word in said), initial=0))[:-1]
    across = [
        bisect_right(starts, min(step.src_start + n, max(step.src_end - 1, step.src_start))) - 1
        for step in Levenshtein.opcodes(said_letters, heard_letters)
        for n in range(step.dest_end - step.dest_start)
    ]
    start = 0
    for word in heard:
        yield Counter(across[start : start + len(word)]).most_common(1)[0][0]
        start += len(word) + 1
