"""Tokenized or lower-cased text, written again as the prose that entailment models learned on."""

from collections.abc import Mapping

from sumcurve.noise.detokenizing import detokenized
from sumcurve.topic import Topic
from summarizers.text.words import WORD


def joined_up(sentences: list[str]) -> str:
    return " ".join(detokenized(Topic("", [sentences], [])).sentences)


def recased(sentence: str, spellings: Mapping[str, str]) -> str:
    """A sentence with no capital after its first letter gets those of the source."""
    if not sentence[1:].islower():
        return sentence
    text = WORD.sub(lambda word: spellings.get(word[0], word[0]), sentence)
    return text[:1].upper() + text[1:]
