"""The names that a source has, in all the forms that a summary may give them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import filterfalse

from sumcurve.metrics.unsupported import name_lists
from sumcurve.metrics.unsupported.names import (
    is_listed_name,
    is_ordinary_word,
    looks_like_a_name,
)
from sumcurve.metrics.unsupported.short_forms import expansions
from sumcurve.metrics.unsupported.tokens import Span, Tokens, folded, token_texts
from summarizers.text.language import Language
from summarizers.text.memo import WordMemo

_SHORTEST_ROOT = 4
_OF_A_PLACE = ("n", "an", "ian", "vian", "ean", "ese", "ish", "i", "s", "ns", "ans", "ians", "man")
_PLACE_ENDINGS = (*_OF_A_PLACE, "", "a", "e", "o", "y", "ey", "ny")
_LISTED = frozenset(form for forms in name_lists.SAME_THING.values() for form in forms)
_LONGEST_CLIPPING = 5
_LINKS = frozenset(
    {*"-._&/", "and", "of", "on", "for", "per", "over", "through", "to", "the", "de", "da", "do"}
)


class KnownNames:
    def __init__(self, sentences: Sequence[str], language: Language) -> None:
        self._texts, self._language = sentences, language
        self.has_word = WordMemo(self._finds_word).__getitem__
        # The bar keeps a phrase inside its sentence.
        self.tokens = token_texts(" | ".join(sentences))
        self._written = set(self.tokens)

    def support(self, name: Span, tokens: Tokens) -> bool:
        """Whether the source has each word of this name, or the whole of it in another form."""
        written = [t.text for t in tokens[name.first : name.stop] if t.text[0].isalpha()]
        if self._written.issuperset(written) or all(map(self.has_word, written)):
            return True
        parts = list(map(folded, written))
        return len(parts) > 1 and ("".join(parts) in self.words or self._has_acronym_of(parts))

    def ever_capitalises(self, word: str) -> bool:
        return word in self._capitalised

    def _finds_word(self, written: str) -> bool:
        word, language = folded(written), self._language
        if _is_acronym(written):
            return self._has_acronym(written) or self._has_acronym(written.removesuffix("s"))
        if word in self.words or (not written.istitle() and self._has_acronym(written)):
            return True
        if language.code != "en":
            return language.stem(word) in self._stems
        is_inflected = not looks_like_a_name(word, "en") and language.stem(word) in self._stems
        is_related = is_inflected or self._has_kin_of(word) or self._is_clipped(word)
        return is_related or self._has_listed_form_of(word) or self._has_in_two_words(word)

    def _has_in_two_words(self, word: str) -> bool:
        """'Eurozone' rests on 'euro zone'."""
        cuts = (cut for cut in range(3, len(word) - 2) if word[:cut] in self.words)
        return any(f" {word[:cut]} {word[cut:]} " in self._running_tokens for cut in cuts)

    def _has_acronym(self, written: str) -> bool:
        acronym = folded(written)
        if self._says(acronym) or self._has_listed_form_of(acronym):
            return True
        phrases = expansions(written.replace(".", ""), self.tokens, _LINKS)
        return any(self._is_telling(phrase, written) for phrase in phrases)

    def _is_telling(self, phrase: list[str], written: str) -> bool:
        """A long text has most short acronyms as the initials of some words, by chance."""
        words = [word for word in phrase if word not in _LINKS]
        if "".join(phrase).lower() == folded(written):
            return True
        if len(words) < 2 or not all(word.isalpha() for word in phrase):
            return False
        if all(word[0].isupper() or len(word) <= 3 for word in words) and phrase[0][0].isupper():
            return phrase[-1][0].isupper()
        ends_well = phrase[0] in words and phrase[-1] in words
        has_content = ends_well and self._language.stop_words.isdisjoint(map(str.lower, words))
        is_long = len(written) > 2 and not written.islower()
        return has_content and is_long and folded(written) not in _LISTED

    def _has_listed_form_of(self, word: str) -> bool:
        """'CEO' rests on 'chief executive', and 'Thursday' on 'Thurs'."""
        language = self._language
        return language.code == "en" and any(
            f" {' '.join(language.terms(form))} " in self._running_terms
            if " " in form
            else self._says(form)
            for form in name_lists.SAME_THING.get(word, ())
        )

    def _says(self, acronym: str) -> bool:
        is_also_a_word = acronym in self._language.stop_words or acronym in name_lists.ALSO_WORDS
        if is_also_a_word and self.has_capitals:
            return acronym in self._acronyms  # 'IT' is not 'it'.
        if self.has_capitals and acronym in name_lists.NAMES_IN_TITLE_CASE:
            return acronym.title() in self._written  # 'Saturday' does not rest on 'sat'.
        return acronym in self.words or f"{acronym}s" in self.words

    def _has_acronym_of(self, parts: list[str]) -> bool:
        """'General Motors' rests on 'GM'. A person's name rests on no acronym."""
        initials, code = "".join(part[0] for part in parts), self._language.code
        if initials not in self._acronyms or initials in _LISTED:
            return False
        are_names = [part in name_lists.NAMES or looks_like_a_name(part, code) for part in parts]
        return not any(are_names) or (len(parts) > 2 and not any(are_names[-2:]))

    def _is_clipped(self, word: str) -> bool:
        """'Adj' rests on 'adjusted', and 'Ben' on 'Benjamin' but not on 'benefit'."""
        if not 3 <= len(word) <= _LONGEST_CLIPPING:
            return False
        longer = [w for w in self.words if w.startswith(word) and len(w) > len(word) + 2]
        if word in name_lists.NAMES or is_listed_name(word):
            return len(word) < _LONGEST_CLIPPING and any(map(is_listed_name, longer))
        # 'Red' is no 'reduced', but 'Fed' is 'Federal'.
        return any(w.title() in self._written or not is_ordinary_word(word) for w in longer)

    def _has_kin_of(self, word: str) -> bool:
        """'Jamaican' rests on 'Jamaica', and 'Italy' on 'Italian'."""
        roots = {word.removesuffix(end) for end in _PLACE_ENDINGS}
        return any(
            root + end in self.words
            for root in roots
            if len(root) >= _SHORTEST_ROOT
            for end in (_PLACE_ENDINGS if word[len(root) :] in _OF_A_PLACE else _OF_A_PLACE)
        )

    @cached_property
    def _capitalised(self) -> frozenset[str]:
        return frozenset(map(str.lower, filterfalse(str.islower, self._written)))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(map(folded, self._written))

    @cached_property
    def _acronyms(self) -> frozenset[str]:
        return frozenset(
            folded(w) for w in self._written if "." in w or (w[:2].isupper() and _is_acronym(w))
        )

    @cached_property
    def has_capitals(self) -> bool:
        return any(word.istitle() and len(word) > 1 for word in self._written)

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(map(self._language.stem, self.words))

    @cached_property
    def _running_tokens(self) -> str:
        return " ".join(self.tokens).lower()

    @cached_property
    def _running_terms(self) -> str:
        return f" {' '.join(self._language.terms(' '.join(self._texts)))} "


def _is_acronym(word: str) -> bool:
    """Also in the plural: `APIs`."""
    singular = word.removesuffix("s")
    return len(singular) > 1 and singular.isupper()
