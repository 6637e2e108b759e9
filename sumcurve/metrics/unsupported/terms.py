"""English terms that look like names, and that a summary makes from the source's own words.

These rules are loose, so they read only the passage that a sentence retells. A whole source
would meet them by chance.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

from sumcurve.metrics.unsupported.known_names import KnownNames
from sumcurve.metrics.unsupported.name_lists import NOT_NAMES, SAME_THING
from sumcurve.metrics.unsupported.names import (
    is_listed_name,
    is_ordinary_word,
    is_plain_word,
    looks_like_a_name,
)
from sumcurve.metrics.unsupported.numbers import spelled
from sumcurve.metrics.unsupported.tokens import Span, Tokens, folded, token_texts
from summarizers.keyphrases.english import lexicon
from summarizers.text.language import get_language

_COMMON_NOUN = 5e-5
"""The frequency from which few nouns are also surnames."""
_LONGEST_ACRONYM = 4
_SHORTEST_CLIPPING = 4


class Terms:
    """Those of one sentence."""

    def __init__(self, tokens: Tokens, known: KnownNames, passage: Callable[[], list[str]]) -> None:
        self._tokens, self._known, self._passage = tokens, known, passage
        self._english = get_language("en")

    def support(self, name: Span) -> bool:
        own = (token.text for token in self._tokens[name.first : name.stop])
        lacking = [word for word in own if word[0].isalpha() and not self._known.has_word(word)]
        added = [word for word in lacking if not self._is_another_form(word, name)]
        return not added or self._is_title_case(added, _title_case_around(name, self._tokens))

    def _is_another_form(self, word: str, name: Span) -> bool:
        if not word.isupper():
            return self._is_written_out(word.lower())
        beside = self._tokens.at(name.first - 1), self._tokens.attached_after(name.stop - 1)
        is_by_a_number = any(each[:1].isdecimal() for each in beside)
        return len(word) <= _LONGEST_ACRONYM and self._is_shortened(word, is_by_a_number)

    def _is_written_out(self, word: str) -> bool:
        """'Statistics' for 'stats', but not 'Salesforce' for 'sales'."""
        if is_listed_name(word):
            return False
        starts = (
            word[:end] for end in range(_SHORTEST_CLIPPING, len(word) - _SHORTEST_CLIPPING + 1)
        )
        return any(
            is_ordinary_word(word) or not (is_ordinary_word(start) or is_listed_name(start))
            for start in starts
            for short in (start, f"{start}s")
            # The first test spares finding the passage.
            if folded(short) in self._known.words and short in self._unused
        )

    def _is_shortened(self, acronym: str, is_by_a_number: bool) -> bool:
        """`VW` for 'Volkswagen', `50 MP` for 'megapixels', and `MAU` for 'monthly actives'."""
        letters = acronym.lower()
        # A well-known acronym needs a word for each letter, and nouns at that.
        is_known = acronym in lexicon() or letters in SAME_THING
        if is_known and len(letters) > 2:
            return False
        alike = (word for word in self._unused if word[:1] == letters[0])
        wholes = [word for word in alike if _has_in_order(word, letters)]
        is_of_a_name = letters not in SAME_THING and any(looks_like_a_name(w, "en") for w in wholes)
        tags = ("NN",) if is_known else ("NN", "JJ")
        is_of_a_phrase = any(
            all(lexicon().get(word, "NN").startswith(tags) for word in pair)
            for pair in pairwise(self._unused)
            if all(pair) and pair[0][0] == letters[0] and pair[1][0] in letters[1:]
        )
        return is_of_a_name or is_of_a_phrase or (is_by_a_number and bool(wholes))

    def _is_title_case(self, added: list[str], written: list[str]) -> bool:
        """'Union Leader Lund' rests on 'Lund', and 'Remote Work Policy' on 'remote work'."""
        # 'European Parliament' does not rest on 'European'.
        kept = [w for w in written if self._known.has_word(w) and lexicon().get(w) != "JJ"]
        are_ordinary = all(word.istitle() and is_ordinary_word(word.lower()) for word in added)
        if not kept or not are_ordinary or self._replaces_a_name(added, written):
            return False
        are_plain = all(is_plain_word(w.lower()) or self._is_common_noun(w.lower()) for w in added)
        if not all(is_ordinary_word(word.lower()) for word in kept):
            return are_plain
        # 'World Health Organization' does not rest on 'health'.
        near = list(filter(KnownNames(self._passage(), self._english).has_word, kept))
        is_no_name = self._known.has_capitals and set(kept).isdisjoint(self._known.tokens)
        return len(added) <= len(near) and (are_plain or is_no_name)

    def _replaces_a_name(self, added: list[str], written: list[str]) -> bool:
        """As 'Anna Park' does, if the source has 'Anna Lund'."""
        followers = {folded(right) for left, right in pairwise(written) if left in added}
        leaders = {folded(left) for left, right in pairwise(written) if right in added}
        return any(
            (folded(right) in followers and self._may_be_a_name(left))
            or (folded(left) in leaders and self._may_be_a_name(right))
            for left, right in pairwise(self._known.tokens)
        )

    def _may_be_a_name(self, word: str) -> bool:
        is_cased = word.istitle() or not self._known.has_capitals
        return is_cased and self._is_telling(word.lower()) and word.lower() not in NOT_NAMES

    def _is_common_noun(self, word: str) -> bool:
        frequency = self._english.word_frequencies.get(word, 0)
        return frequency >= _COMMON_NOUN and lexicon().get(word, "").startswith("NN")

    def _is_telling(self, word: str) -> bool:
        return word.isalpha() and word not in self._english.stop_words and not spelled("en")(word)

    @cached_property
    def _unused(self) -> list[str]:
        """The passage's telling words that the sentence lacks, with '' for every other token."""
        said = token_texts(" ".join(self._passage()).lower().replace("-", " "))
        used = set(self._tokens.lower)
        return [word if self._is_telling(word) and word not in used else "" for word in said]


def _has_in_order(word: str, letters: str) -> bool:
    rest = iter(word)
    return all(letter in rest for letter in letters)


def _title_case_around(name: Span, tokens: Tokens) -> list[str]:
    """Its words and the capitalised ones beside it, also across an 'of'."""

    def goes_on(at: int, step: int) -> bool:
        at += step if tokens.at(at) in ("of", "-") else 0
        return 0 <= at < len(tokens) and tokens[at].text.istitle()

    first, stop = name
    while goes_on(first - 1, -1):
        first -= 1
    while goes_on(stop, 1):
        stop += 1
    small = get_language("en").stop_words
    return [
        token.text
        for at, token in enumerate(tokens[first:stop], first)
        if token.text[0].isalpha() and token.lower not in NOT_NAMES
        if at in range(*name) or token.lower not in small
    ]
