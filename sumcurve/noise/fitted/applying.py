"""Drawing a noisy topic from what was learned.

The level scales the word errors and the repeats. Case, punctuation, the way with numbers and the
ends of passages are the recogniser's habits, and stay as they were observed.
"""

from itertools import accumulate
from random import Random

from sumcurve.noise.fitted import model as parts
from sumcurve.noise.fitted.model import UNCHANGED, Counts, FittedModel, Word
from sumcurve.noise.fitted.numbers import running_words
from sumcurve.noise.model import NoisyTopic
from sumcurve.noise.sound_alikes import sound_alikes
from sumcurve.noise.spoken import WORD_ERROR_RATE, word_errors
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
        draw.mishear(slots, words)
        draw.write(slots, words)
        said = [word for sentence in document for word in chunks(sentence, topic.language)]
        errors += word_errors(said, (word for slot in slots for word in slot.heard))
        size += word_errors(said, [])
    return NoisyTopic(passages(transcript, topic), {WORD_ERROR_RATE: errors / max(size, 1)})


class _Draw:
    def __init__(self, model: FittedModel, language: str, level: float, chance: Random) -> None:
        self._model, self._level, self._chance = model, level, chance
        self._language = get_language(language)
        self._fillers = sound_alikes(language).fillers or list(model.word_counts)
        self._difficulty = chance.choice(model.difficulties)
        self._cumulated: dict[int, tuple[list[str], list[int]]] = {}

    def mishear(self, slots: list[Slot], words: list[Word]) -> None:
        """Leaves bare, lower-case words in the slots."""
        luck, patterns = self._chance.random(), {}
        for index, word in enumerate(words):
            if self._chance.random() >= self._model.burstiness:
                luck = self._chance.random()
            slots[index].heard = [word.core.lower()]
            if luck < self._level * self._difficulty * self._model.miss_rate(word):
                patterns[index] = self._pattern(word)
        lost = {n for n, pattern in patterns.items() if parts.SAME not in pattern}
        for index, pattern in patterns.items():
            slots[index].heard = [
                heard for kind in pattern for heard in self._heard(kind, index, words, lost)
            ]
        if slots and not any(slot.heard for slot in slots):
            slots[0].heard = [words[0].core.lower()]

    def write(self, slots: list[Slot], words: list[Word]) -> None:
        """Gives the heard words their case and punctuation, and cuts them into passages."""
        model, gaps = self._model, list(parts.gaps(slots, words))
        for slot in slots:
            slot.ends_passage = False
        passage: list[str] = []
        length = 0
        for gap in gaps:
            slot, word = slots[gap.index], words[gap.index]
            starts_passage = not length
            heard = self._cased(slot.heard, word, starts_passage)
            length += len(heard)
            slot.ends_passage = gap is gaps[-1] or self._breaks(gap, length)
            position = "break" if slot.ends_passage else "inside"
            context = gap.mark_context(slot.ends_passage)
            heard[0] = self._mark(model.marks_before, word.before, word.before, "") + heard[0]
            heard[-1] += self._mark(model.marks_after, context, gap.mark, position)
            if starts_passage:
                heard, passage = self._repeated(passage) + heard, []
            slot.heard = heard
            passage += heard
            if slot.ends_passage:
                length = 0

    def _pattern(self, word: Word) -> list[str]:
        own = self._model.word_patterns.get(word.spoken, {})
        seen = sum(own.values())
        if self._chance.random() < seen / (seen + _OWN_WEIGHT):
            return self._pick(own).split()
        by_class = self._model.class_patterns
        return self._pick(by_class.get(word.kind) or by_class[""]).split()

    def _heard(self, kind: str, index: int, words: list[Word], lost: set[int]) -> list[str]:
        said = words[index].core.lower()
        match kind:
            case parts.SAME:
                return [said]
            case parts.PARTS:
                return self._parts(words[index].spoken)
            case parts.COMMON:
                return [self._pick(self._model.common_words)]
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
            places, weights, k=int(self._pick(model.letters_changed))
        ):
            letters[place] = self._pick(model.letter_changes[said[place]])
        return "".join(letters) if any(map(str.isalnum, letters)) else ""

    def _sound_alike(self, said: str) -> str:
        return substitute(said, self._language.code, self._fillers, self._chance)

    def _cased(self, heard: list[str], word: Word, starts_passage: bool) -> list[str]:
        cases, is_right = self._model.cases, heard[0] == word.core.lower()
        context = parts.case_context(word, is_right, starts_passage)
        table = cases.get(context) or cases.get("")
        case = self._pick(table) if table else UNCHANGED
        usual = cases.get("", {})
        if usual.get("upper", 0) > usual.get("lower", 0):
            return [each.upper() for each in heard]
        first = {
            UNCHANGED: word.core if is_right else heard[0],
            "capital": heard[0].capitalize(),
            "upper": heard[0].upper(),
        }
        return [first.get(case, heard[0]), *heard[1:]]

    def _breaks(self, gap: parts.Gap, length: int) -> bool:
        breaks, seen = self._model.breaks.get(gap.kind, (gap.kind == "end", 1))
        own_breaks, own_seen = self._model.breaks.get(gap.context(length), (0, 0))
        rate = (own_breaks + _GAP_WEIGHT * breaks / seen) / (own_seen + _GAP_WEIGHT)
        return self._chance.random() < rate

    def _mark(self, tables: dict[str, Counts], context: str, clean: str, position: str) -> str:
        table = tables.get(context) or tables.get(f"{position} other")
        if not table:
            has_marks = any(mark for table in tables.values() for mark in table)
            return clean if has_marks else ""
        mark = self._pick(table)
        return clean if mark == UNCHANGED else mark

    def _repeated(self, passage: list[str]) -> list[str]:
        """Above level 1 the repeats grow longer, and below it shorter."""
        size = int(self._level * int(self._pick(self._model.repeats)) + self._chance.random())
        return passage[-size:] if size else []

    def _pick(self, counts: Counts) -> str:
        if id(counts) not in self._cumulated:
            self._cumulated[id(counts)] = list(counts), list(accumulate(counts.values()))
        outcomes, weights = self._cumulated[id(counts)]
        if len(outcomes) == 1:
            return outcomes[0]
        return self._chance.choices(outcomes, cum_weights=weights)[0]
