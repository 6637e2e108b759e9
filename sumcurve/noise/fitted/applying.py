"""Drawing a noisy topic from what was learned.

The level scales the word errors and the repeats. Case, punctuation, the way with numbers and the
ends of passages are the recogniser's habits, and stay as they were observed.
"""

from collections import Counter
from functools import cache, lru_cache
from random import Random

from sumcurve.noise.fitted import model as parts
from sumcurve.noise.fitted.model import UNCHANGED, Counts, FittedModel, Word
from sumcurve.noise.fitted.numbers import respelled, running_words
from sumcurve.noise.model import NoisyTopic
from sumcurve.noise.sound_alikes import sound_alikes
from sumcurve.noise.spoken import WORD_ERROR_RATE, spoken_word, word_errors
from sumcurve.noise.transcript import Slot, passages
from sumcurve.noise.word_errors import substitute
from sumcurve.topic import Topic
from summarizers.text.language import get_language
from summarizers.text.words import chunks

# A word's own errors are drawn as often as its class's once it has had this many.
_OWN_WEIGHT = 2
# A kind of gap with few examples at one length leans on its rate at all lengths.
_GAP_WEIGHT = 2
_RARE_LETTER_RATE = 0.02
_LONGEST_ENDING = 3


def perturb(topic: Topic, level: float, chance: Random, model: FittedModel) -> NoisyTopic:
    transcript = running_words(topic, model.numbers, model.symbols)
    draw = _Draw(model, topic.language, level, chance)
    errors = size = 0
    for document, slots in zip(topic.documents, transcript, strict=True):
        words = parts.parse_words(slots, topic.language)
        sizes = parts.sentence_sizes(slots)
        draw.mishear(slots, words, sizes)
        draw.write(slots, words, sizes)
        said = [word for sentence in document for word in chunks(sentence, topic.language)]
        errors += word_errors(said, (word for slot in slots for word in slot.heard))
        size += sum(map(bool, map(spoken_word, said)))
    return NoisyTopic(passages(transcript, topic), {WORD_ERROR_RATE: errors / max(size, 1)})


class _Odds:
    """A model's counts, ready to draw from. An urn holds each outcome as often as it was seen."""

    def __init__(self, model: FittedModel) -> None:
        self._model = model
        usual = model.cases.get("", {})
        self.is_all_upper = usual.get("upper", 0) > usual.get("lower", 0)
        self._has_marks = any(mark for table in model.marks.values() for mark in table)
        self.common_words, self.repeats = _urn(model.common_words), _urn(model.repeats)
        self.letters_changed = _urn(model.letters_changed)
        # They are asked for every word, and few questions differ.
        self.miss_rate, self.patterns = cache(model.miss_rate), cache(self._patterns)
        self.class_patterns = cache(self._class_patterns)
        self.cases, self.marks = cache(self._cases), cache(self._marks)
        self.break_rate = cache(self._break_rate)

    def _patterns(self, spoken: str) -> list[str]:
        return _urn(self._model.word_patterns.get(spoken, {}))

    def _class_patterns(self, kind: str) -> list[str]:
        return _urn(self._model.class_patterns.get(kind) or self._model.class_patterns[""])

    def _cases(self, case: str, is_right: bool, starts_passage: bool) -> list[str]:
        cases = self._model.cases
        table = cases.get(parts.case_context(case, is_right, starts_passage)) or cases.get("")
        return _urn(table or {UNCHANGED: 1})

    def _marks(self, position: str, clean: str) -> list[str]:
        table = self._model.marks.get(f"{position} {clean}") or self._model.marks.get(position)
        if not table:
            return [clean if self._has_marks else ""]
        return [clean if mark == UNCHANGED else mark for mark in _urn(table)]

    def _break_rate(self, gap: str, size: str, length: int) -> float:
        breaks, seen = self._model.breaks.get(gap, (gap == "end", 1))
        context = parts.break_context(gap, size, length)
        own_breaks, own_seen = self._model.breaks.get(context, (0, 0))
        return (own_breaks + _GAP_WEIGHT * breaks / seen) / (own_seen + _GAP_WEIGHT)


_odds_of = lru_cache(maxsize=4)(_Odds)


def _urn(counts: Counts) -> list[str]:
    return list(Counter(counts).elements())


class _Draw:
    def __init__(self, model: FittedModel, language: str, level: float, chance: Random) -> None:
        self._model, self._odds, self._level, self._chance = model, _odds_of(model), level, chance
        self._language = get_language(language)
        self._fillers = sound_alikes(language).fillers or list(model.word_counts)
        self._difficulty = chance.choice(model.difficulties)

    def mishear(self, slots: list[Slot], words: list[Word], sizes: list[str]) -> None:
        """Leaves bare, lower-case words in the slots."""
        model, random, miss_rate = self._model, self._chance.random, self._odds.miss_rate
        scale, luck, patterns = self._level * self._difficulty, random(), {}
        in_number = parts.inside_numbers(words)
        for index, (slot, word) in enumerate(zip(slots, words, strict=True)):
            if random() >= (model.number_burstiness if index in in_number else model.burstiness):
                luck = random()
            slot.heard = [word.core.lower()]
            if luck < scale * miss_rate(word) * model.size_factors[sizes[index]]:
                patterns[index] = self._pattern(word)
        lost = {n for n, pattern in patterns.items() if parts.SAME not in pattern}
        for index, pattern in patterns.items():
            slots[index].heard = [
                heard for kind in pattern for heard in self._heard(kind, index, words, lost)
            ]
        if slots and not any(slot.heard for slot in slots):
            slots[0].heard = [words[0].core.lower()]

    def write(self, slots: list[Slot], words: list[Word], sizes: list[str]) -> None:
        """Gives the heard words their case and punctuation, and cuts them into passages."""
        odds, pick, gaps = self._odds, self._pick, parts.gaps(slots, words)
        for slot in slots:
            slot.ends_passage = False
        passage: list[str] = []
        length = 0
        for index, mark, gap in gaps:
            slot, word = slots[index], words[index]
            heard, starts_passage = slot.heard, not length
            self._set_case(heard, word, starts_passage)
            length += len(heard)
            rate = odds.break_rate(gap, sizes[index], length)
            is_break = self._chance.random() < rate or index == gaps[-1][0]
            heard[0] = pick(odds.marks("before", word.before)) + heard[0]
            heard[-1] += pick(odds.marks(parts.mark_position(is_break), mark))
            if starts_passage:
                heard[:0], passage = self._repeated(passage), []
            passage += heard
            if is_break:
                slot.ends_passage, length = True, 0

    def _pattern(self, word: Word) -> list[str]:
        own = self._odds.patterns(word.spoken)
        is_own = self._chance.random() < len(own) / (len(own) + _OWN_WEIGHT)
        return self._pick(own if is_own else self._odds.class_patterns(word.kind)).split()

    def _heard(self, kind: str, index: int, words: list[Word], lost: set[int]) -> list[str]:
        said = words[index].core.lower()
        match kind:
            case parts.SAME:
                return [said]
            case parts.PARTS:
                return self._parts(words[index].spoken)
            case parts.RESPELLED:
                return respelled(said, self._language.code)
            case parts.COMMON:
                return [self._pick(self._odds.common_words)]
            case parts.NEARBY:
                return [words[self._nearby(index, words, lost)].core.lower()]
            case parts.INFLECTED:
                return [self._inflected(said) or self._sound_alike(said)]
            case parts.MISSPELLED:
                return [self._misspelled(said) or self._sound_alike(said)]
            case parts.SOUND_ALIKE:
                return [self._sound_alike(said)]
        return [kind]

    def _parts(self, said: str) -> list[str]:
        if "-" in said or len(said) < 2:
            return said.split("-")
        cut = self._chance.randrange(1, len(said))
        return [said[:cut], said[cut:]]

    def _nearby(self, index: int, words: list[Word], lost: set[int]) -> int:
        """A word that was lost close by has only moved. Failing that, one is heard twice."""
        near = range(
            max(index - parts.NEARBY_WORDS, 0), min(index + parts.NEARBY_WORDS, len(words))
        )
        content = [n for n in near if words[n].spoken not in self._language.stop_words]
        moved = self._chance.choice([n for n in content if n in lost] or content or near)
        lost.discard(moved)
        return moved

    def _inflected(self, said: str) -> str:
        """Another form of the word: it is shorter, or it gains an ending of the language's."""
        language = self._language
        shorter = [said[:-size] for size in range(1, _LONGEST_ENDING + 1)]
        forms = [
            form
            for form in (
                *shorter,
                *(said + ending for ending in sound_alikes(language.code).endings),
            )
            if form in language.word_frequencies and language.term(form) == language.term(said)
        ]
        return self._chance.choice(forms) if forms else ""

    def _misspelled(self, said: str) -> str:
        model, letters = self._model, list(said)
        places = [n for n, letter in enumerate(letters) if letter in model.letter_changes]
        if not places:
            return ""
        weights = [model.letter_rates.get(letters[n], _RARE_LETTER_RATE) for n in places]
        for place in self._chance.choices(
            places, weights, k=int(self._pick(self._odds.letters_changed))
        ):
            letters[place] = self._pick(_urn(model.letter_changes[said[place]]))
        return "".join(letters) if any(map(str.isalnum, letters)) else ""

    def _sound_alike(self, said: str) -> str:
        return substitute(said, self._language.code, self._fillers, self._chance)

    def _set_case(self, heard: list[str], word: Word, starts_passage: bool) -> None:
        if self._odds.is_all_upper:
            heard[:] = map(str.upper, heard)
            return
        is_right = heard[0] == word.core.lower()
        case = self._pick(self._odds.cases(word.case, is_right, starts_passage))
        if case == UNCHANGED and is_right:
            heard[0] = word.core
        elif case == "capital":
            heard[0] = heard[0].capitalize()
        elif case == "upper":
            heard[0] = heard[0].upper()

    def _repeated(self, passage: list[str]) -> list[str]:
        """Above level 1 the repeats grow longer, and below it shorter."""
        size = int(self._level * int(self._pick(self._odds.repeats)) + self._chance.random())
        return passage[-size:] if size else []

    def _pick(self, urn: list[str]) -> str:
        return urn[int(self._chance.random() * len(urn))]
