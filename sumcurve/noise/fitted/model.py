"""What a fitted noise has learned, and the classes of words and gaps that it learns by."""

import json
from bisect import bisect_left
from collections import Counter
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sumcurve.noise.fitted.numbers import number_words
from sumcurve.noise.spoken import CORE, spoken_word
from sumcurve.noise.transcript import Slot
from summarizers.model_files import load_model, save_model
from summarizers.text.language import get_language

MODEL_KIND = "noise"

# What a wrong word became is a pattern: words, or these stand-ins, with spaces between them.
SAME = "<same>"
PARTS = "<parts>"
"""The same letters, cut into several words."""
RESPELLED = "<respelled>"
"""The same number, written in another way."""
INFLECTED = "<inflected>"
MISSPELLED = "<misspelled>"
SOUND_ALIKE = "<sound-alike>"
COMMON = "<common>"
"""Any stop word or filler."""
NEARBY = "<nearby>"
"""A word that belongs a little earlier or later."""

UNCHANGED = "="
"""Stands for the clean word's own case or punctuation."""

NEARBY_WORDS = 40
_FREQUENCY_BANDS = {"very common": 1e-3, "common": 1e-4, "uncommon": 1e-5}
_SENTENCE_LENGTHS = (5, 12)
SENTENCE_SIZES = ("short", "medium", "long")
_PASSAGE_LENGTHS = (3, 8, 15, 20, 30, 45)

Counts = dict[str, int]


@dataclass(eq=False)
class FittedModel:
    """Counts from the pairs. Each table of tables is keyed by what its choice depends on."""

    language: str
    numbers: str = ""
    """`words` or `digits`, where the noisy text writes numbers otherwise than the clean text."""
    symbols: dict[str, str] = field(default_factory=dict)
    """The word for a sign beside a number, such as percent."""
    class_rates: dict[str, float] = field(default_factory=dict)
    word_counts: dict[str, list[int]] = field(default_factory=dict)
    """How often a word was wrong, and how often it was said."""
    class_weight: float = 1
    """A word's own record counts as much as its class's once it was said this often."""
    size_factors: dict[str, float] = field(default_factory=dict)
    """Errors by the size of the clean sentence, as a multiple of what its words predict."""
    burstiness: float = 0.0
    """The chance that a word shares the luck of the word before it."""
    number_burstiness: float = 0.0
    """The same within a number of several words, which tends to be lost as a whole."""
    difficulties: list[float] = field(default_factory=list)
    """Each pair's errors, as a multiple of those that its words lead one to expect."""
    class_patterns: dict[str, Counts] = field(default_factory=dict)
    word_patterns: dict[str, Counts] = field(default_factory=dict)
    common_words: Counts = field(default_factory=dict)
    letter_rates: dict[str, float] = field(default_factory=dict)
    letter_changes: dict[str, Counts] = field(default_factory=dict)
    letters_changed: Counts = field(default_factory=dict)
    """How many letters of a misspelled word are wrong."""
    cases: dict[str, Counts] = field(default_factory=dict)
    marks: dict[str, Counts] = field(default_factory=dict)
    """By the clean text's mark, and whether it is before a word, inside a passage or at a break."""
    breaks: dict[str, list[int]] = field(default_factory=dict)
    """How often a kind of gap ended a passage, and how often it occurred."""
    repeats: Counts = field(default_factory=dict)
    """How many words a passage repeats from the end of the one before it."""

    def miss_rate(self, word: "Word") -> float:
        usual = self.class_rates.get(word.kind, self.class_rates[""])
        wrong, said = self.word_counts.get(word.spoken, (0, 0))
        return (wrong + self.class_weight * usual) / (said + self.class_weight)

    def save(self, folder: Path, about: dict[str, Any]) -> None:
        tables = np.frombuffer(json.dumps(asdict(self)).encode(), np.uint8)
        save_model(folder, MODEL_KIND, {"language": self.language, **about}, {"tables": tables})

    @classmethod
    def load(cls, folder: Path) -> "FittedModel":
        _, arrays = load_model(folder, MODEL_KIND)
        return cls(**json.loads(arrays["tables"].tobytes()))


class Word(NamedTuple):
    """A written word, taken apart."""

    before: str
    core: str
    after: str
    spoken: str
    case: str
    kind: str


@lru_cache(maxsize=100_000)
def parse_word(written: str, starts_sentence: bool, language: str) -> Word:
    core = CORE.search(written)
    assert core
    spoken, case = spoken_word(written), case_of(core[0])
    frequency = get_language(language).word_frequencies.get(spoken, 0.0)
    if spoken[:1].isdigit() or spoken in number_words(language):
        kind = "number"
    elif any(map(str.isdigit, spoken)):
        kind = "code"
    elif "-" in spoken:
        kind = "hyphenated"
    elif case in ("capital", "upper") and not starts_sentence:
        kind = "name" if frequency >= _FREQUENCY_BANDS["uncommon"] else "rare name"
    else:
        kind = next(
            (band for band, least in _FREQUENCY_BANDS.items() if frequency >= least), "rare"
        )
    if case == "capital" and starts_sentence:
        case = "initial"
    return Word(written[: core.start()], core[0], written[core.end() :], spoken, case, kind)


def parse_words(slots: list[Slot], language: str) -> list[Word]:
    starts = [True, *(slot.ends_passage for slot in slots)]
    return [parse_word(s.said, start, language) for s, start in zip(slots, starts, strict=False)]


def inside_numbers(words: list[Word]) -> set[int]:
    """The indices of the words that continue a number."""
    numbers = {index for index, word in enumerate(words) if word.kind == "number"}
    return {index for index in numbers if index - 1 in numbers}


def sentence_sizes(slots: list[Slot]) -> list[str]:
    """For each slot, that of its sentence. Short remarks are lost and run together more often."""
    lengths = Counter(slot.sentence for slot in slots)
    sizes = {
        n: SENTENCE_SIZES[bisect_left(_SENTENCE_LENGTHS, words)] for n, words in lengths.items()
    }
    return [sizes[slot.sentence] for slot in slots]


def case_of(core: str) -> str:
    if core.isupper():
        return "upper" if len(core) > 1 else "letter"
    if core.islower():
        return "lower"
    return "capital" if core[0].isupper() else "other"


def case_context(case: str, is_right: bool, starts_passage: bool) -> str:
    return f"{case} {'right' if is_right else 'wrong'} {'first' if starts_passage else 'later'}"


def break_context(gap: str, size: str, words_since_break: int) -> str:
    return f"{gap} {size} {bisect_left(_PASSAGE_LENGTHS, words_since_break)}"


def mark_position(is_break: bool) -> str:
    return "break" if is_break else "inside"


def gaps(slots: list[Slot], words: list[Word]) -> list[tuple[int, str, str]]:
    """After each slot in which something was heard: its index, the clean mark, the kind of gap.

    Where the words after it were lost, and a sentence ended among them, the mark is that end's.
    """
    found: list[tuple[int, str, str]] = []
    for index, (slot, word) in enumerate(zip(slots, words, strict=True)):
        if not slot.ends_passage:
            kind = "mark" if word.after.strip() else "plain"
        else:
            kind = "pause" if word.after.strip() in ("", ",") else "end"
        if slot.heard:
            found.append((index, word.after, kind))
        elif slot.ends_passage and found:
            found[-1] = (found[-1][0], word.after, kind)
    return found
