"""The names that a source has, in all the forms that a summary may give them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from sumcurve.metrics.unsupported import name_lists
from sumcurve.metrics.unsupported.names import looks_like_a_name
from sumcurve.metrics.unsupported.tokens import Tokens, folded
from summarizers.text.language import Language

_SHORTEST_ROOT = 4
_OF_A_PLACE = ("n", "an", "ian", "ean", "ese", "ish", "i", "s", "ns", "ans", "ians")
_PLACE_ENDINGS = (*_OF_A_PLACE, "", "a", "e", "o", "y", "ey")
_LISTED = frozenset(form for group in name_lists.SAME_THING for form in group)
_MOST_INITIALS = 6


class KnownNames:
    def __init__(self, sentences: Sequence[Tokens], language: Language) -> None:
        self._sentences, self._language = sentences, language
        written = {token.text for tokens in sentences for token in tokens}
        self._words = set(map(folded, written))
        self._acronyms = {folded(word) for word in written if _is_acronym(word) or "." in word}
        self._has_capitals = any(word.istitle() and len(word) > 1 for word in written)

    def has_any(self, listed: Iterable[str]) -> bool:
        return not self._words.isdisjoint(listed)

    def support(self, written: list[str]) -> bool:
        """Whether the source has each word of this name, or the whole of it in another form."""
        written = [word for word in written if word[0].isalpha()]
        if all(map(self._has_word, written)):
            return True
        parts = list(map(folded, written))
        return len(parts) > 1 and ("".join(parts) in self._words or self._has_acronym_of(parts))

    def _has_word(self, written: str) -> bool:
        word, language = folded(written), self._language
        if _is_acronym(written):
            return self._has_acronym(word) or self._has_acronym(folded(written.removesuffix("s")))
        if word in self._words or (written.islower() and word in self._initials):
            return True
        if language.code != "en":
            return language.stem(word) in self._stems
        is_inflected = not looks_like_a_name(word, "en") and language.stem(word) in self._stems
        return is_inflected or self._has_kin_of(word) or word in self._other_forms

    def _has_acronym(self, acronym: str) -> bool:
        if self._says(acronym) or acronym in self._initials or acronym in self._other_forms:
            return True
        # Plain words have given initials by chance, so a listed acronym needs its listed meaning.
        return acronym not in _LISTED and acronym in self._plain_initials

    def _says(self, acronym: str) -> bool:
        if self._has_capitals and acronym in self._language.stop_words | name_lists.ALSO_WORDS:
            return acronym in self._acronyms  # 'IT' is not 'it'.
        return self.has_any([acronym, f"{acronym}s"])

    def _has_acronym_of(self, parts: list[str]) -> bool:
        """'General Motors' rests on 'GM'. A person's name rests on no acronym."""
        initials, code = "".join(part[0] for part in parts), self._language.code
        if initials not in self._acronyms or initials in _LISTED:
            return False
        are_names = [part in name_lists.NAMES or looks_like_a_name(part, code) for part in parts]
        return not any(are_names) or (len(parts) > 2 and not any(are_names[-2:]))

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
    def _stems(self) -> frozenset[str]:
        return frozenset(map(self._language.stem, self._words))

    @cached_property
    def _other_forms(self) -> frozenset[str]:
        """The words of the listed forms of what the source has."""
        if self._language.code != "en":
            return frozenset()
        stem = self._language.stem
        said = (folded(t.text) for tokens in self._sentences for t in tokens if t.text.isalnum())
        running = f" {' '.join(map(stem, said))} "

        def is_there(form: str) -> bool:
            if " " in form:
                return f" {' '.join(map(stem, form.split()))} " in running
            return self._says(form)

        groups = (group for group in name_lists.SAME_THING if any(map(is_there, group)))
        return frozenset(word for group in groups for form in group for word in form.split())

    @cached_property
    def _initials(self) -> frozenset[str]:
        return frozenset(
            acronym
            for tokens in self._sentences
            for acronym in (*_capital_initials(tokens), *_spelled_out(tokens))
        )

    @cached_property
    def _plain_initials(self) -> frozenset[str]:
        """`sla` for 'service level agreement', and `roe` for 'return on equity'."""
        breaks, found = self._language.stop_words - {"of", "on"}, set[str]()
        for tokens in self._sentences:
            said = (token.lower for token in tokens if token.text not in ("-", "&", "and"))
            for is_phrase, run in groupby(said, lambda word: word.isalpha() and word not in breaks):
                letters = "".join(word[0] for word in run) if is_phrase else ""
                for size in range(2, _MOST_INITIALS):
                    found.update(letters[at : at + size] for at in range(len(letters) - size + 1))
        return frozenset(found)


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
