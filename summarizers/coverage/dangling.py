"""What a sentence leans on: the one before it, or a name that was given in full elsewhere."""

from collections import Counter
from typing import NamedTuple

import regex

from summarizers.text.source import Source
from summarizers.text.words import words


class _Cues(NamedTuple):
    """Words that point back at an earlier sentence."""

    first: frozenset[str] = frozenset()
    """As a sentence's first word."""
    early: frozenset[str] = frozenset()
    """Among its first few."""
    pronouns: frozenset[str] = frozenset()
    """Before any person's name."""
    speakers: frozenset[str] = frozenset()
    """In a short closing clause, such as "he said"."""


def _cues(*lists: str) -> _Cues:
    return _Cues(*(frozenset(each.split()) for each in lists))


_CUES = {
    "en": _cues(
        "it its that both neither another other others but and or so yet still then later earlier "
        "besides otherwise finally second third indeed here asked",
        "they their them this these those such also however instead meanwhile moreover furthermore "
        "additionally therefore thus hence consequently nevertheless nonetheless likewise "
        "similarly",
        "he she him his her",
        "he she they",
    ),
    "pt": _cues(
        "ambos ambas outro outra outros outras seu sua seus suas mas e ou além assim então daí aí "
        "já aquele aquela",
        "eles elas isso isto disso aquilo esse essa esses essas este esta estes estas nesse nessa "
        "desse dessa tal tais porém contudo todavia entretanto também portanto",
        "ele ela dele dela",
        "ele ela eles elas",
    ),
}
_FEW = 4
_CAPITALISED = r"\p{Lu}[\p{L}\p{M}]*\p{Ll}(?:-\p{L}+)*"
_NAME = regex.compile(rf"\b{_CAPITALISED}(?: (?:\p{{Lu}}\. |\p{{Ll}}{{2}}-)?{_CAPITALISED})*")
_QUOTATION = regex.compile(r"""``.*?''|".*?"|“.*?”|„.*?[“”]|«.*?»""")
QUOTATION_MARK = regex.compile(r"""``|''|["“”„«»]""")
_WHOLE = regex.compile(
    r"""[\p{Ps}\p{Pi}\p{Sc}"'`¡]*[\p{Lu}\p{Lo}\p{N}].*\p{Sentence_Terminal}(?<![?？])[\s"'”’»)\]]*"""
)
_FEWEST_WORDS = 5


class Leaning(NamedTuple):
    dangles: bool
    """It makes sense only after the sentence before it, or is no whole statement."""
    needs: frozenset[str]
    """Surnames that it uses alone."""
    introduces: frozenset[str]
    """Surnames that it gives with the rest of the name."""


def leanings(source: Source) -> list[Leaning]:
    """One for each row."""
    texts, cues = source.distinct.texts, _CUES.get(source.language, _Cues())
    stop_words = source.distinct.language.stop_words
    ordinary = {word for text in texts for word in text.split() if word.islower()}
    names = [_names(text, stop_words, ordinary) for text in texts]
    surnames = _surnames(source, names)
    is_whole = [bool(_WHOLE.fullmatch(text)) for text in texts]
    # A transcript has no capitals and full stops to go by.
    is_edited = 2 * sum(is_whole) > len(texts)
    found = []
    for text, named, whole, length in zip(
        texts, names, is_whole, source.distinct.lengths, strict=True
    ):
        full = frozenset(word for name in named if len(name) > 1 for word in name)
        alone = frozenset(name[0] for name in named if len(name) == 1)
        is_scrap = length < _FEWEST_WORDS or (is_edited and not whole)
        people = set(words(" ".join(full | (alone & surnames))))
        dangles = bool(is_scrap) or _points_back(text, cues, people)
        found.append(Leaning(dangles, (alone & surnames) - full, full))
    return found


def _names(text: str, stop_words: frozenset[str], ordinary: set[str]) -> list[list[str]]:
    """Runs of capitalised words, without a first word that only opens the sentence."""
    runs = []
    for match in _NAME.finditer(text):
        run = match[0].split()
        first, opens = run[0].lower(), not words(text[: match.start()])
        runs.append(run[1:] if first in stop_words or (opens and first in ordinary) else run)
    return list(filter(None, runs))


def _surnames(source: Source, names: list[list[list[str]]]) -> set[str]:
    """Words that most documents first give as a later part of a longer name."""
    votes: Counter[str] = Counter()
    met: set[tuple[int, str]] = set()
    for document, row in zip(source.document_numbers.tolist(), source.rows.tolist(), strict=True):
        for name in names[row]:
            for word in name[1:] or name:
                if (document, word) not in met:
                    met.add((document, word))
                    votes[word] += 1 if len(name) > 1 else -1
    return set(+votes)


def _points_back(text: str, cues: _Cues, people: set[str]) -> bool:
    narration = _QUOTATION.sub(" ", text)
    said = words(narration)
    if not said or QUOTATION_MARK.search(narration):
        return True
    opening, closing = words(text)[:_FEW], words(narration.rpartition(",")[2])
    if cues.first.intersection(opening[:1]) or cues.early.intersection(opening):
        return True
    if len(closing) <= _FEW and cues.speakers.intersection(closing):
        return True
    first_mention = next((word for word in said if word in people or word in cues.pronouns), None)
    return first_mention in cues.pronouns
