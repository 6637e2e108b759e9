"""Every noise. A new one is a module, in `adding` if its level is a size, and an entry here."""

import importlib
import math
import random
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any

from sumcurve.noise.detokenizing import detokenized
from sumcurve.noise.model import Donors, NoisyTopic, untouched
from sumcurve.registry import Entry, Registry
from sumcurve.topic import Topic, digest
from summarizers.errors import InputError
from summarizers.parameters import Parameter, Value
from summarizers.spec import parse_spec
from summarizers.text.language import LANGUAGE_NAMES

ORIGINAL = "none"
INPUT_VERSION = 3
"""Part of every input's key, the original's too: raise it when detokenizing changes."""
MAX_LEVELS = 20
_OWN_UNIT, _HIGHEST_OWN_LEVEL = "level", 1e6
MAX_NOISY_SENTENCES = 1_000_000
SIZE_MULTIPLE, SHARE_LOST = "size multiple", "share lost"


@dataclass(frozen=True)
class NoiseEntry(Entry):
    component: str = field(default="sumcurve.noise.noise:BuiltInNoise", kw_only=True)
    name: str
    label: str
    citation: str
    unit: str
    default_levels: tuple[float, ...]
    lowest: float
    highest: float
    about: str = ""
    """What it does, and what a level means."""
    parameters: tuple[Parameter, ...] = ()
    """Its `perturb` takes them by name."""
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
_CHANGED = Parameter("changed", 0.2, "The share of a copy's words that differ.", maximum=1)
_ENTRIES = [
    NoiseEntry("oversample", "Oversampling", _ZOPF, SIZE_MULTIPLE, (1, 2, 5, 10), 1, 100,
               "Untypical sentences are copied, and all are shuffled; 5× is five times as many.",
               cost=0.1, libraries=_SIMILARITY, only_rearranges=True, shuffles=True),
    NoiseEntry("near-duplicate", "Near-duplicates", "sumcurve", SIZE_MULTIPLE, (2, 5), 1, 100,
               "Altered copies are added, and all is shuffled; 5× is five times the sentences.",
               cost=0.15, libraries=_SIMILARITY, shuffles=True, parameters=(_CHANGED,)),
    NoiseEntry("off-topic", "Off-topic text", "sumcurve", SIZE_MULTIPLE, (2, 5), 1, 100,
               "Other topics' sentences are shuffled in; 5× is five times the sentences.",
               cost=0.03, shuffles=True, injects=True, needs_donors=True),
    NoiseEntry("other-stories", "Other stories", "sumcurve", SIZE_MULTIPLE, (2, 5), 1, 100,
               "Whole documents about other events are added; 5× is five times the sentences.",
               cost=0.03, injects=True, needs_donors=True),
    NoiseEntry("boilerplate", "Boilerplate", "sumcurve", SIZE_MULTIPLE, (1.5, 2, 5), 1, 100,
               "Menus, cookie notices and the like are added; 5× is five times the sentences.",
               cost=0.03, injects=True, languages=("en", "pt")),
    NoiseEntry("missing-text", "Missing text", "sumcurve", SHARE_LOST, (0.25, 0.5), 0, 0.9,
               "Passages or a document's end are lost; the level is the share of words."),
    NoiseEntry("shuffle", "Shuffling", _ZOPF, "share moved", (0.5, 1), 0, 1,
               "Sentences trade places in their document; the level is the share that move.",
               only_rearranges=True, shuffles=True),
    NoiseEntry("word-errors", "Word errors", _RIBEIRO, "word error rate", (0.1, 0.2, 0.4), 0, 1,
               "Words are misheard, dropped or added; the level is errors for each word.",
               cost=0.3, libraries=_SOUNDS),
    NoiseEntry("boundary-errors", "Boundary errors", _RIBEIRO, "slot error rate", (0.4, 0.8), 0, 2,
               "Sentences are merged and split; the level is errors for each true boundary.",
               cost=0.05, moves_boundaries=True),
    NoiseEntry("speech", "Speech", _RIBEIRO, "multiple of the paper's rates", (0.5, 1, 2), 0, 4,
               "A recogniser's transcript: at 1×, 16.5% of words and most boundaries are wrong.",
               cost=0.3, libraries=_SOUNDS, moves_boundaries=True),
    NoiseEntry("ocr", "OCR errors", "sumcurve", "character error rate", (0.02, 0.05, 0.1), 0, 1,
               "A scanner misreads letters; the level is errors for each character.",
               cost=0.15),
]  # fmt: skip
_FUNCTION = NoiseEntry(
    "", "", "", _OWN_UNIT, (), 0, _HIGHEST_OWN_LEVEL,
    component="sumcurve.noise.function:FunctionNoise", injects=True,
)  # fmt: skip
FITTED = NoiseEntry(
    "", "", "", "multiple of the observed errors", (0.5, 1, 2), 0, 10,
    "Errors as in your own pairs of clean and noisy text: at 1×, as many as they had.",
    component="sumcurve.noise.fitted.noise:FittedNoise", cost=0.3, moves_boundaries=True,
)  # fmt: skip
NOISES = Registry[NoiseEntry, Any]("noise", {noise.name: noise for noise in _ENTRIES}, _FUNCTION)


def find_noise(text: str) -> NoiseEntry:
    """Of a spec. A name that is neither built in nor a function's is that of a fitted noise."""
    name = parse_spec(text).name
    if name in NOISES:
        return replace(NOISES[name], label=NOISES[name].label + text[len(name) :].replace(":", " "))
    return replace(NOISES.find(name) if ":" in name else FITTED, name=text, label=text)


def noise_kind(name: str) -> type[Any]:
    """A subclass of `Noise`, whose module imports this one."""
    return resolve_name(find_noise(name).component)


def parse_noise(text: str) -> tuple[str, list[float]]:
    """`oversample=1,2,5`, `word-errors=10%,20%`, or a name alone for its usual levels."""
    name, listed = _split_levels(text)
    has_levels = listed is not None
    if name == ORIGINAL and listed in (None, "", "0"):
        return name, []
    noise = find_noise(name)
    if not has_levels and not noise.default_levels:
        raise InputError(f"Give your own noise its levels, as in {name}=0.1,0.2.")
    typed = [_level(name, part) for part in listed.split(",")] if listed is not None else None
    # Level 0 is the original corpus, which every run has.
    levels = sorted(set(map(float, typed or noise.default_levels)) - {0})
    if len(levels) > MAX_LEVELS:
        raise InputError(f"{name} has {len(levels)} levels; a noise may have {MAX_LEVELS}.")
    for level in levels:
        noise.check(level)
    return name, levels


def perturb(
    topic: Topic, name: str, level: float, seed: int, donors: Donors = (), **settings: Value
) -> NoisyTopic:
    """By a built-in noise. The same arguments give the same result in any process."""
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
    lent = [donors] if noise.needs_donors else []
    defaults = {parameter.name: parameter.default for parameter in noise.parameters}
    return module.perturb(topic, level, chance, *lent, **defaults | settings)


def _split_levels(text: str) -> tuple[str, str | None]:
    """
    >>> _split_levels("near-duplicate:changed=0.5=2,5"), _split_levels("near-duplicate:changed=0.5")
    (('near-duplicate:changed=0.5', '2,5'), ('near-duplicate:changed=0.5', None))
    """
    before, has_sign, levels = text.strip().rpartition("=")
    first, _, rest = before.partition(":")
    # A user's module may have the name of a built-in noise, such as ocr.
    has_settings = first in NOISES and NOISES[first].parameters
    name = first if has_settings else f"{first}:{rest.partition(':')[0]}"
    ends_in_setting = len(before) > len(name) and "=" not in before.rpartition(":")[2]
    if not has_sign or ends_in_setting:
        return text.strip(), None
    return before.strip(), levels.strip()


def _level(name: str, typed: str) -> float:
    text = typed.strip()
    try:
        level = float(text[:-1]) / 100 if text.endswith("%") else float(text.rstrip("x×"))
    except ValueError:
        level = math.nan
    if not math.isfinite(level):
        raise InputError(f"'{text}' is not a level of {name}. Write {name}=LEVEL,LEVEL.")
    return round(level, 6)
