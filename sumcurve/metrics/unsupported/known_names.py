"""The names that a source has, in all the forms that a summary may give them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import dropwhile, groupby

from sumcurve.metrics.unsupported import name_lists
from sumcurve.metrics.unsupported.names import is_listed_name, is_plain_word, looks_like_a_name
from sumcurve.metrics.unsupported.tokens import Tokens, folded, token_texts
from summarizers.text.language import Language

_SHORTEST_ROOT = 4
_OF_A_PLACE = ("n", "an", "ian", "vian", "ean", "ese", "ish", "i", "s", "ns", "ans", "ians")
_PLACE_ENDINGS = (*_OF_A_PLACE, "", "a", "e", "o", "y", "ey")
_LISTED = frozenset(form for forms in name_lists.SAME_THING.values() for form in forms)
_LONGEST_CLIPPING = 4
_MOST_INITIALS = 6
# An article has most pairs of initials by chance.
_FEWEST_PLAIN_INITIALS = 3


class KnownNames:
    def __init__(self, sentences: Sequence[str], language: Language) -> None:
        self._texts, self._language = sentences, language
        self._written = set().union(*map(token_texts, sentences))

    def support(self, written: list[str]) -> bool:
        """Whether the source has each word of this name, or the whole of it in another form."""
        written = [word for word in written if word[0].isalpha()]
        if self._written.issuperset(written) or all(map(self._has_word, written)):
            return True
        parts = list(map(folded, written))
        if len(parts) > 1 and ("".join(parts) in self._words or self._has_acronym_of(parts)):
            return True
        if self._is_title_case_of_a_phrase(parts):
            return True
        # A title may be added to a name, as in 'Finance Director Lund'.
        name = list(dropwhile(lambda word: is_plain_word(word.lower()), written))
        if self._language.code != "en" or not name:
            return False
        return looks_like_a_name(name[0].lower(), "en") and all(map(self._has_word, name))

    def _is_title_case_of_a_phrase(self, parts: list[str]) -> bool:
        """'Remote Work Policy' only puts capitals on the source's 'remote work'."""
        code = self._language.code
        are_ordinary = not any(p in name_lists.NAMES or looks_like_a_name(p, code) for p in parts)
        plain = [p for p in parts if p in self._written and p.title() not in self._written]
        is_told = self._has_capitals and code == "en"
        return is_told and are_ordinary and 2 * len(plain) >= len(parts)

    def _has_word(self, written: str) -> bool:
        word, language = folded(written), self._language
        if _is_acronym(written):
            return self._has_acronym(word) or self._has_acronym(folded(written.removesuffix("s")))
        if word in self._words or (not written.istitle() and word in self._initials):
            return True
        if written[0].isupper() and written[-1].isupper() and self._has_acronym(word):
            return True  # 'PoC'
        if language.code != "en":
            return language.stem(word) in self._stems
        is_inflected = not looks_like_a_name(word, "en") and language.stem(word) in self._stems
        is_related = is_inflected or self._has_kin_of(word) or self._is_clipped(word)
        return is_related or self._has_listed_form_of(word)

    def _has_acronym(self, acronym: str) -> bool:
        if self._says(acronym) or self._has_listed_form_of(acronym) or acronym in self._initials:
            return True
        # Plain words have given initials by chance, so a listed acronym needs its listed meaning.
        may_be_plain = _FEWEST_PLAIN_INITIALS <= len(acronym) < _MOST_INITIALS
        return may_be_plain and acronym not in _LISTED and acronym in self._plain_initials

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
        if self._has_capitals and acronym in self._language.stop_words | name_lists.ALSO_WORDS:
            return acronym in self._acronyms  # 'IT' is not 'it'.
        if self._has_capitals and acronym in name_lists.NAMES_IN_TITLE_CASE:
            return acronym.title() in self._written  # 'Saturday' does not rest on 'sat'.
        return acronym in self._words or f"{acronym}s" in self._words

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
        longer = [w for w in self._words if w.startswith(word) and len(w) > len(word) + 2]
        if word in name_lists.NAMES or is_listed_name(word):
            return any(map(is_listed_name, longer))
        return bool(longer)

    def _has_kin_of(self, word: str) -> bool:
        """'Jamaican' rests on 'Jamaica', and 'Italy' on 'Italian'."""
        roots = {word.removesuffix(end) for end in _PLACE_ENDINGS}
        return any(
            root + end in self._words
            for root in roots
            if len(root) >= _SHORTEST_ROOT
            for end in (_PLACE_ENDINGS if word[len(root) :] in _OF_A_PLACE else _OF_A_PLACE)
        )

    @cached_property
    def _sentences(self) -> list[Tokens]:
        return list(map(Tokens, self._texts))

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(map(folded, self._written))

    @cached_property
    def _acronyms(self) -> frozenset[str]:
        return frozenset(folded(w) for w in self._written if _is_acronym(w) or "." in w)

    @cached_property
    def _has_capitals(self) -> bool:
        return any(word.istitle() and len(word) > 1 for word in self._written)

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(map(self._language.stem, self._words))

    @cached_property
    def _running_terms(self) -> str:
        return f" {' '.join(self._language.terms(' '.join(self._texts)))} "

    @cached_property
    def _initials(self) -> frozenset[str]:
        return frozenset(
            acronym
            for tokens in self._sentences
            for acronym in (*_capital_initials(tokens), *_spelled_out(tokens))
        )

    @cached_property
    def _plain_initials(self) -> str:
        """Of each phrase: `sla` for 'service level agreement', and `roe` for 'return on equity'."""
        breaks, found = self._language.stop_words - {"of", "on"}, []
        for tokens in self._sentences:
            said = [token.lower for token in tokens if token.text not in ("-", "&", "and")]
            found += [w[0] if w.isalpha() and w not in breaks else " " for w in said] + [" "]
        return "".join(found)


def _is_acronym(word: str) -> bool:
    """Also in the plural: `APIs`."""
    singular = word.removesuffix("s")
    return len(singular) > 1 and singular.isupper()


def _capital_initials(tokens: Tokens) -> Iterator[str]:
    """Every acronym that the capitalised words may have: `fbi`, and `dod` as well as `dd`."""
    for first, token in enumerate(tokens):
        if not token.text.istitle():
            continue
        short = long = token.lower[0]
        for following in tokens[first + 1 : first + 2 + _MOST_INITIALS]:
            if following.text.istitle():
                short, long = short + following.lower[0], long + following.lower[0]
                yield from (short, long)
            elif following.text.isalpha() and len(following.text) <= 3:
                long += following.lower[0]
            elif following.text not in "-&":
                break


def _spelled_out(tokens: Tokens) -> Iterator[str]:
    """`ibm` for a transcript's 'i b m' or 'I. B. M.', also with 'a' before it or 's' after it."""
    said = (token.lower for token in tokens if token.text not in ".-_")
    for is_letter, run in groupby(said, lambda word: len(word) == 1 and word.isalpha()):
        if is_letter:
            letters = "".join(run)
            yield from (letters, letters[1:], letters[:-1])
