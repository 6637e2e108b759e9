"""Tokenized text, joined up as people write it.

Budgets and ROUGE count whatever stands between spaces as a word. Left alone, a lone comma would
use up the budget, and a noise that removes it would raise the score.
"""

from dataclasses import replace
from functools import lru_cache

import regex

from sumcurve.topic import Topic

_LONE_STOP = regex.compile(r"(?<= )[.,!?](?![^ ])")
_JOINED_STOP = regex.compile(r"(?<=[^ ])[.,!?](?![^ ])")
_IN_A_WORD = regex.compile(r"[\p{L}\p{N}]")
_HYPHENATED = regex.compile(r"\p{L}-\p{L}")
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_OPENING = regex.compile(r"[\p{Ps}\p{Pi}`¿¡$£#§•]+")
_CLITIC = regex.compile(r"['’](?:s|re|ve|ll|d|m)|n['’]t", regex.IGNORECASE)
# Moses and WikiText mark the cuts that they made inside a word, as in "well @-@ known".
_MARKED_CUT = regex.compile(r" @([-.,])@ ")
_SLASH = regex.compile(r"(?<=\w) (/) (?=\w)")
_HYPHEN = regex.compile(r"(?<=\w) (-) (?=\w)")
_APOSTROPHE = regex.compile(r"(?<=\p{L}) (['’]) (?=(?:s|t|re|ve|ll|d|m)\b)")

Documents = tuple[tuple[str, ...], ...]


def detokenized(topic: Topic) -> Topic:
    """Each sentence keeps its index. A topic of ordinary text stays as it is."""
    documents = _detokenized(tuple(map(tuple, topic.documents)))
    return replace(topic, documents=documents) if documents else topic


@lru_cache(maxsize=2)
def _detokenized(documents: Documents) -> list[list[str]] | None:
    text = " ".join(sentence for document in documents for sentence in document)
    if not _is_tokenized(text):
        return None
    cuts = [_MARKED_CUT, _SLASH, _APOSTROPHE]
    # Where some word has kept its hyphen, a lone one is a dash.
    cuts += [] if _HYPHENATED.search(text) else [_HYPHEN]
    return [[_joined(sentence, cuts) for sentence in document] for document in documents]


def _is_tokenized(text: str) -> bool:
    """People leave a dash or a sign alone, and in French a question mark, but no comma or stop."""
    lone = _LONE_STOP.findall(text.replace(" . . .", ""))
    has_cuts = "." in lone or "," in lone or bool(_APOSTROPHE.search(text))
    return has_cuts and len(lone) > len(_JOINED_STOP.findall(text))


def _joined(sentence: str, cuts: list[regex.Pattern[str]]) -> str:
    """Every mark joins the word before it or, if it opens something, the word after it."""
    for cut in cuts:
        sentence = cut.sub(r"\1", sentence)
    words: list[str] = []
    opening, open_quotes = "", set[str]()
    tokens = sentence.split()
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        token = _BRACKETS.get(token.lower(), token)
        # As in "40 $ per month".
        is_word_for_money = token in ("$", "£") and not following[:1].isdigit()
        if token.isalnum() or _IN_A_WORD.search(token) or is_word_for_money:
            if words and not opening and _CLITIC.fullmatch(token):
                words[-1] += token
            else:
                words.append(opening + token)
                opening = ""
        elif _opens(token, words, open_quotes) or opening or not words:
            opening += token
        else:
            words[-1] += token
    return " ".join(words) + opening


def _opens(mark: str, before: list[str], open_quotes: set[str]) -> bool:
    """Straight quotes open and close in turn. Keeps `open_quotes` up to date."""
    quote = "'" if mark == "`" else mark
    if quote not in ('"', "'"):
        return bool(_OPENING.fullmatch(mark))
    if quote in open_quotes:
        open_quotes.remove(quote)
        return False
    if mark == "'" and before and before[-1].endswith("s"):  # the users ' needs
        return False
    open_quotes.add(quote)
    return True
