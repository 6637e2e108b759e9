"""Counting what aligned pairs show."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from operator import mul

from rapidfuzz.distance import Levenshtein

from sumcurve.noise.fitted import model as parts
from sumcurve.noise.fitted.model import UNCHANGED, Counts, FittedModel, Word
from sumcurve.noise.fitted.numbers import DIGITS, SYMBOL, WORDS, is_same_number, spelled
from sumcurve.noise.fitted.pairing import AlignedPair, align
from sumcurve.noise.twins import Pair
from sumcurve.topic import Topic
from summarizers.text.language import Language, get_language

# A class of words with few examples leans on the rate of all words, as if it had this many more.
_OVERALL_WEIGHT = 10
_CLASS_WEIGHTS = (1, 2, 5, 10, 30, 100)
_FILLER_SHARE, _FEWEST_FILLED = 0.01, 5
_FEWEST_NUMBERS = 3
_WORDS_AFTER_NUMBER = 3

_Neighbours = tuple[float, float, bool]
"""Two words' chances to be wrong, and whether both were."""


def fit(pairs: Sequence[Pair]) -> FittedModel:
    return Fitter(pairs).fit()


class Fitter:
    """Fits on all of some pairs, or with a few held out, and aligns no pair twice for that."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.pairs = pairs
        self._aligned: dict[tuple[int, str, str], AlignedPair] = {}

    def fit(self, held_out: Container[int] = ()) -> FittedModel:
        used = [number for number in range(len(self.pairs)) if number not in held_out]
        model = FittedModel(self.pairs[0].clean.language)
        # The way with numbers is a habit and no error, so it is settled before errors are counted.
        clean = sum(_count_numbers(self.pairs[number].clean) for number in used)
        noisy = sum(_count_numbers(self.pairs[number].noisy) for number in used)
        if noisy >= _FEWEST_NUMBERS and clean < noisy / 2:
            model.numbers = DIGITS
        elif clean >= _FEWEST_NUMBERS and noisy < clean / 2:
            model.symbols = _symbol_words([self._align(n, model) for n in used], model.language)
            model.numbers = WORDS
        aligned = [self._align(number, model) for number in used]
        _count_misses(model, aligned)
        _count_patterns(model, aligned)
        _count_writing(model, aligned)
        return model

    def _align(self, number: int, model: FittedModel) -> AlignedPair:
        key = number, model.numbers, repr(sorted(model.symbols.items()))
        if key not in self._aligned:
            self._aligned[key] = align(self.pairs[number], model.numbers, model.symbols)
        return self._aligned[key]


def _count_numbers(topic: Topic) -> int:
    return len(re.findall(r"\d\S*", " ".join(topic.sentences)))


def _symbol_words(aligned: list[AlignedPair], language: str) -> dict[str, str]:
    """A sign's words are those that keep turning up after its number, though nobody wrote them."""
    extra: defaultdict[str, Counter[str]] = defaultdict(Counter)
    seen: Counter[str] = Counter()
    for pair in aligned:
        for index, slot in enumerate(pair.slots):
            for sign in SYMBOL.findall(slot.said):
                near = range(index, min(index + _WORDS_AFTER_NUMBER, len(pair.slots)))
                written = {*spelled(pair.words[index].core, language, {})}
                written |= {pair.words[n].spoken for n in near}
                heard = dict.fromkeys(word for n in near for word in pair.heard[n])
                extra[sign].update(word for word in heard if word not in written)
                seen[sign] += 1
    return {
        sign: " ".join(word for word, count in words.items() if count >= max(seen[sign] / 3, 2))
        for sign, words in extra.items()
    }


def _count_misses(model: FittedModel, aligned: list[AlignedPair]) -> None:
    wrong = [pair.wrong for pair in aligned]
    said = [
        item
        for pair, own in zip(aligned, wrong, strict=True)
        for item in zip(pair.words, own, strict=True)
    ]
    overall = sum(is_wrong for _, is_wrong in said) / len(said)
    model.class_rates = {"": overall} | {
        kind: (misses + _OVERALL_WEIGHT * overall) / (count + _OVERALL_WEIGHT)
        for kind, (misses, count) in _shares((word.kind, miss) for word, miss in said).items()
    }
    model.word_counts = _shares((word.spoken, miss) for word, miss in said)
    model.class_weight = _best_class_weight(model, Counter((w.spoken, w.kind, m) for w, m in said))
    model.size_factors = _size_factors(model, aligned)
    neighbours: defaultdict[bool, list[_Neighbours]] = defaultdict(list)
    for pair, own in zip(aligned, wrong, strict=True):
        factors = map(model.size_factors.__getitem__, pair.sizes)
        rates = list(map(mul, map(model.miss_rate, pair.words), factors))
        difficulty = sum(own) / sum(rates) if overall else 1.0
        model.difficulties.append(difficulty)
        chances = [min(difficulty * rate, 1) for rate in rates]
        in_number = parts.inside_numbers(pair.words)
        for n in range(1, len(own)):
            found = chances[n - 1], chances[n], own[n - 1] and own[n]
            neighbours[n in in_number].append(found)
    model.burstiness = _burstiness(neighbours[False])
    model.number_burstiness = max(_burstiness(neighbours[True]), model.burstiness)


def _burstiness(neighbours: list[_Neighbours]) -> float:
    """Two neighbours are both wrong at the lower of their rates if they share their luck, and at
    the product of the rates if they do not. The observed count lies between the two.
    """
    observed = sum(are_wrong for *_, are_wrong in neighbours)
    independent = sum(first * second for first, second, _ in neighbours)
    shared = sum(min(first, second) for first, second, _ in neighbours)
    if shared <= independent:
        return 0.0
    return min(max((observed - independent) / (shared - independent), 0), 0.95)


def _size_factors(model: FittedModel, aligned: list[AlignedPair]) -> dict[str, float]:
    observed = dict.fromkeys(parts.SENTENCE_SIZES, float(_OVERALL_WEIGHT))
    expected = dict(observed)
    for pair in aligned:
        for word, size, is_wrong in zip(pair.words, pair.sizes, pair.wrong, strict=True):
            observed[size] += is_wrong
            expected[size] += model.miss_rate(word)
    return {size: observed[size] / expected[size] for size in observed}


def _best_class_weight(model: FittedModel, seen: Counter[tuple[str, str, bool]]) -> float:
    """The one that best predicts each word's fate from the word's other occurrences."""

    def likelihood(weight: float) -> float:
        total = 0.0
        for (word, kind, is_wrong), count in seen.items():
            wrong, said = model.word_counts[word]
            rate = (wrong - is_wrong + weight * model.class_rates[kind]) / (said - 1 + weight)
            total += count * math.log(rate if is_wrong else 1 - rate)
        return total

    return max(_CLASS_WEIGHTS, key=likelihood)


def _count_patterns(model: FittedModel, aligned: list[AlignedPair]) -> None:
    language = get_language(model.language)
    fillers = _fillers(aligned)
    by_class, by_word, common, misspelled = [], [], Counter[str](), []
    for pair in aligned:
        spoken = [word.spoken for word in pair.words]
        for index, word in enumerate(pair.words):
            if not pair.wrong[index]:
                continue
            heard = pair.heard[index]
            near = spoken[max(index - parts.NEARBY_WORDS, 0) : index + parts.NEARBY_WORDS]
            kinds = _pattern(word.spoken, heard, near, fillers, language)
            by_class += [(word.kind, " ".join(kinds)), ("", " ".join(kinds))]
            if kinds not in ([parts.PARTS], [parts.RESPELLED]):
                common.update(w for w, k in zip(heard, kinds, strict=True) if k == parts.COMMON)
                if kinds == [parts.MISSPELLED]:
                    misspelled.append((word.spoken, heard[0]))
                kinds = [
                    k if k in (parts.NEARBY, parts.SAME) else w
                    for w, k in zip(heard, kinds, strict=True)
                ]
            by_word.append((word.spoken, " ".join(kinds)))
    model.class_patterns, model.word_patterns = _tables(by_class), _tables(by_word)
    model.common_words = dict(common)
    _count_letters(model, misspelled)


def _fillers(aligned: list[AlignedPair]) -> set[str]:
    """Words that are written for many different ones, such as "uh" or "inaudible"."""
    errors = {
        (heard, word.spoken)
        for pair in aligned
        for index, word in enumerate(pair.words)
        for heard in pair.heard[index]
        if heard != word.spoken
    }
    counts = Counter(heard for heard, _ in errors)
    least = max(_FILLER_SHARE * len(errors), _FEWEST_FILLED)
    return {heard for heard, count in counts.items() if count >= least}


def _pattern(
    said: str, heard: list[str], near: list[str], fillers: set[str], language: Language
) -> list[str]:
    if is_same_number(said, heard, language.code):
        return [parts.RESPELLED]
    if len(heard) > 1 and "".join(heard).replace("-", "") == said.replace("-", ""):
        return [parts.PARTS]
    return [_kind_of_error(said, word, near, fillers, language) for word in heard]


def _kind_of_error(
    said: str, heard: str, near: list[str], fillers: set[str], language: Language
) -> str:
    if heard == said:
        return parts.SAME
    if heard in fillers or language.stop_words.issuperset(language.words(heard)):
        return parts.COMMON
    if language.terms(heard) == language.terms(said):
        return parts.INFLECTED
    if heard in near:
        return parts.NEARBY
    is_word = all(word in language.word_frequencies for word in language.words(heard))
    is_alike = Levenshtein.normalized_similarity(said, heard) >= 0.5
    return parts.MISSPELLED if is_alike and not is_word else parts.SOUND_ALIKE


def _count_letters(model: FittedModel, misspelled: list[tuple[str, str]]) -> None:
    changes, letters, sizes = [], [], Counter[str]()
    for said, heard in misspelled:
        became = _letters_across(said, heard)
        changed = [(old, new) for old, new in zip(said, became, strict=True) if old != new]
        changes += changed
        letters += [(old, old != new) for old, new in zip(said, became, strict=True)]
        sizes[str(len(changed))] += 1
    model.letter_changes, model.letters_changed = _tables(changes), dict(sizes)
    model.letter_rates = {
        old: (n + 0.1) / (count + 2) for old, (n, count) in _shares(letters).items()
    }


def _letters_across(said: str, heard: str) -> list[str]:
    """What each letter became.

    >>> _letters_across("damp", "darnp")
    ['d', 'a', 'rn', 'p']
    """
    became, said_end, heard_end = list(said), 0, 0
    for block in Levenshtein.opcodes(said, heard).as_matching_blocks():
        new = heard[heard_end : block.b]
        if lost := block.a - said_end:
            became[said_end : block.a] = [
                *(new[n : n + 1] for n in range(lost - 1)),
                new[lost - 1 :],
            ]
        else:
            became[max(said_end - 1, 0)] += new
        said_end, heard_end = block.a + block.size, block.b + block.size
    return became


def _count_writing(model: FittedModel, aligned: list[AlignedPair]) -> None:
    """Case, punctuation and the ends of passages."""
    cases, marks, breaks = [], [], []
    for pair in aligned:
        length = 0
        for index, mark, gap in parts.gaps(pair.slots, pair.words):
            word, heard = pair.words[index], pair.slots[index].heard
            first = parts.parse_word(heard[0], False, model.language)
            last = parts.parse_word(heard[-1], False, model.language)
            if first.core.lower() != first.core.upper():
                is_right = first.spoken == word.spoken
                case = _case(word, first, is_right)
                cases += [(parts.case_context(word.case, is_right, not length), case), ("", case)]
            is_break = index in pair.breaks
            marks += _mark("before", word.before, first.before)
            marks += _mark(parts.mark_position(is_break), mark, last.after)
            length += len(heard)
            breaks += [
                (parts.break_context(gap, pair.sizes[index], length), is_break),
                (gap, is_break),
            ]
            if is_break:
                length = 0
    model.cases, model.breaks = _tables(cases), _shares(breaks)
    model.marks = _tables(marks)
    model.repeats = dict(Counter(str(size) for pair in aligned for size in pair.repeats))


def _case(said: Word, heard: Word, is_right: bool) -> str:
    if heard.case == "letter":
        # One capital could be either, and most words are longer.
        return UNCHANGED if said.core == heard.core else "capital"
    is_kept = is_right and said.core == heard.core
    return UNCHANGED if is_kept and heard.case != "lower" else heard.case


def _mark(position: str, clean: str, noisy: str) -> list[tuple[str, str]]:
    """Under its own context, and under the one that stands in for marks that were never seen."""
    outcome = UNCHANGED if clean and clean == noisy else noisy
    if clean and outcome in (UNCHANGED, ""):
        return [(f"{position} {clean}", outcome), (position, outcome)]
    return [(f"{position} {clean}", outcome)]


def _tables(observations: Iterable[tuple[str, str]]) -> dict[str, Counts]:
    tables: dict[str, Counts] = {}
    for (context, outcome), count in Counter(observations).items():
        tables.setdefault(context, {})[outcome] = count
    return tables


def _shares(observations: Iterable[tuple[str, bool]]) -> dict[str, list[int]]:
    """For each context, how often it was so, and how often it occurred."""
    counts: dict[str, list[int]] = {}
    for (context, is_so), count in Counter(observations).items():
        both = counts.setdefault(context, [0, 0])
        both[0] += count * is_so
        both[1] += count
    return counts
