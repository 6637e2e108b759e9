"""Every noise. A new one is a module, in `adding` if its level is a size, and an entry here."""

import importlib
import math
import random
from dataclasses import dataclass

from sumcurve.noise.detokenizing import detokenized, detokenized_donors
from sumcurve.noise.model import Donors, NoisyTopic, untouched
from sumcurve.topic import Topic, digest
from summarizers.errors import InputError, unknown
from summarizers.text.language import LANGUAGE_NAMES

ORIGINAL = "none"
INPUT_VERSION = 2
"""Part of every input's key, the original's too: raise it when detokenizing changes."""
MAX_LEVELS = 20
_OWN_UNIT, _HIGHEST_OWN_LEVEL = "level", 1e6
MAX_NOISY_SENTENCES = 1_000_000
SIZE_MULTIPLE, SHARE_LOST = "size multiple", "share lost"


@dataclass(frozen=True)
class Noise:
    name: str
    label: str
    citation: str
    unit: str
    default_levels: tuple[float, ...]
    lowest: float
    highest: float
    about: str = ""
    """What it does, and what a level means."""
    version: int = 2
    """Raise it when results change, so that stored cells are not reused."""
    libraries: tuple[str, ...] = ()
    """The distributions whose versions decide its result."""
    cost: float = 0.01
    """About the CPU seconds that it takes for 1,000 sentences, at a usual level."""
    only_rearranges: bool = False
    """It makes no new sentence, so systems can reuse their analysis of the original."""
    shuffles: bool = False
    """It changes the order within each document."""
    moves_boundaries: bool = False
    """It merges and splits sentences."""
    injects: bool = False
    """It adds text that is not the topic's."""
    needs_donors: bool = False
    languages: tuple[str, ...] = ()
    """Those in which it has text of its own to add. Any other gets the first."""

    def growth(self, level: float) -> float:
        """The noisy topic's size, as a multiple of the original's."""
        return {SIZE_MULTIPLE: level, SHARE_LOST: 1 - level}.get(self.unit, 1)

    def language_for(self, language: str) -> str:
        return language if language in self.languages or not self.languages else self.languages[0]

    def language_warning(self, language: str) -> str | None:
        used = self.language_for(language)
        if used == language:
            return None
        return (
            f"{self.name} has no lines in {LANGUAGE_NAMES.get(language, language)}, "
            f"so it adds {LANGUAGE_NAMES[used]} ones."
        )

    def check(self, level: float) -> None:
        if not self.lowest <= level <= self.highest or level == 0:
            lowest = f"from {self.lowest:g}" if self.lowest else "above 0 and up"
            hint = " (write 20% as 0.2)" if self.highest <= 1 < level else ""
            raise InputError(
                f"The level of {self.name} is a {self.unit} {lowest} to {self.highest:g}, "
                f"not {level:g}{hint}."
            )

    def level_label(self, level: float) -> str:
        if self.unit == _OWN_UNIT:
            return f"{level:g}"
        return f"{level * 100:g}%" if self.highest <= 1 else f"{level:g}×"


_ZOPF, _RIBEIRO = "Zopf, Loza Mencía and Fürnkranz 2016", "Ribeiro et al. 2013"
_SIMILARITY = ("PyStemmer", "bm25s", "wordfreq")
_SOUNDS = ("jellyfish", "rapidfuzz", "wordfreq")
_ENTRIES = [
    Noise("oversample", "Oversampling", _ZOPF, SIZE_MULTIPLE, (1, 2, 5, 10), 1, 100,
          "Untypical sentences are copied, and all are shuffled; 5× is five times the sentences.",
          cost=0.1, libraries=_SIMILARITY, only_rearranges=True, shuffles=True),
    Noise("near-duplicate", "Near-duplicates", "sumcurve", SIZE_MULTIPLE, (2, 5), 1, 100,
          "Altered copies are added, and all is shuffled; 5× is five times the sentences.",
          cost=0.15, libraries=_SIMILARITY, shuffles=True),
    Noise("off-topic", "Off-topic text", "sumcurve", SIZE_MULTIPLE, (2, 5), 1, 100,
          "Other topics' sentences are shuffled in; 5× is five times the sentences.",
          cost=0.03, shuffles=True, injects=True, needs_donors=True),
    Noise("other-stories", "Other stories", "sumcurve", SIZE_MULTIPLE, (2, 5), 1, 100,
          "Whole documents about other events are added; 5× is five times the sentences.",
          cost=0.03, injects=True, needs_donors=True),
    Noise("boilerplate", "Boilerplate", "sumcurve", SIZE_MULTIPLE, (1.5, 2, 5), 1, 100,
          "Menus, cookie notices and the like are added; 5× is five times the sentences.",
          cost=0.03, injects=True, languages=("en", "pt")),
    Noise("missing-text", "Missing text", "sumcurve", SHARE_LOST, (0.25, 0.5), 0, 0.9,
          "Passages or a document's end are lost; the level is the share of words."),
    Noise("shuffle", "Shuffling", _ZOPF, "share moved", (0.5, 1), 0, 1,
          "Sentences trade places in their document; the level is the share that move.",
          only_rearranges=True, shuffles=True),
    Noise("word-errors", "Word errors", _RIBEIRO, "word error rate", (0.1, 0.2, 0.4), 0, 1,
          "Words are misheard, dropped or added; the level is errors for each word.",
          cost=0.3, libraries=_SOUNDS),
    Noise("boundary-errors", "Boundary errors", _RIBEIRO, "slot error rate", (0.4, 0.8), 0, 2,
          "Sentences are merged and split; the level is errors for each true boundary.",
          cost=0.05, moves_boundaries=True),
    Noise("speech", "Speech", _RIBEIRO, "multiple of the paper's rates", (0.5, 1, 2), 0, 4,
          "A recogniser's transcript: at 1×, 16.5% of words and most boundaries are wrong.",
          cost=0.3, libraries=_SOUNDS, moves_boundaries=True),
    Noise("ocr", "OCR errors", "sumcurve", "character error rate", (0.02, 0.05, 0.1), 0, 1,
          "A scanner misreads letters; the level is errors for each character.",
          cost=0.15),
]  # fmt: skip
NOISES = {noise.name: noise for noise in _ENTRIES}


def find_noise(name: str) -> Noise:
    """`module:function` is a user's own, and may do anything."""
    if ":" in name:
        return Noise(name, name, "", _OWN_UNIT, (), 0, _HIGHEST_OWN_LEVEL, injects=True)
    if name not in NOISES:
        raise unknown("noise", name, NOISES)
    return NOISES[name]


def parse_noise(text: str) -> tuple[str, list[float]]:
    """`oversample=1,2,5`, `word-errors=10%,20%`, or a name alone for its usual levels."""
    name, has_levels, listed = (part.strip() for part in text.partition("="))
    if name == ORIGINAL and listed in ("", "0"):
        return name, []
    noise = find_noise(name)
    if not has_levels and not noise.default_levels:
        raise InputError(f"Give your own noise its levels, as in {name}=0.1,0.2.")
    typed = [_level(name, part) for part in listed.split(",")] if has_levels else None
    # Level 0 is the original corpus, which every run has.
    levels = sorted(set(map(float, typed or noise.default_levels)) - {0})
    if len(levels) > MAX_LEVELS:
        raise InputError(f"{name} has {len(levels)} levels; a noise may have {MAX_LEVELS}.")
    for level in levels:
        noise.check(level)
    return name, levels


def perturb(topic: Topic, name: str, level: float, seed: int, donors: Donors = ()) -> NoisyTopic:
    """The same arguments give the same result in any process, in any order."""
    topic = detokenized(topic)
    if name == ORIGINAL:
        return NoisyTopic(untouched(topic))
    noise = NOISES[name]
    if noise.growth(level) * len(topic.sentences) > MAX_NOISY_SENTENCES:
        raise InputError(
            f"{name}={level:g} would give this topic more than {MAX_NOISY_SENTENCES:,} sentences."
        )
    package = "sumcurve.noise.adding" if noise.unit == SIZE_MULTIPLE else "sumcurve.noise"
    module = importlib.import_module(f"{package}.{name.replace('-', '_')}")
    chance = random.Random(digest(topic.id, name, float(level), seed))
    lent = [detokenized_donors(donors)] if noise.needs_donors else []
    return module.perturb(topic, level, chance, *lent)


def _level(name: str, typed: str) -> float:
    text = typed.strip()
    try:
        level = float(text[:-1]) / 100 if text.endswith("%") else float(text.rstrip("x×"))
    except ValueError:
        level = math.nan
    if not math.isfinite(level):
        raise InputError(f"'{text}' is not a level of {name}. Write {name}=LEVEL,LEVEL.")
    return round(level, 6)
