"""The texts in a cell: one, or a list of texts, sentences, words or turns."""

import re
from itertools import islice
from typing import Any

from sumcurve.corpora.entry import Document, as_text
from sumcurve.corpora.tables.nested import leaves, messages_by_role, text_paths, written_bytes
from sumcurve.corpora.tables.row import Row, column_key
from sumcurve.corpora.timed import joined
from summarizers.text.segmenter import UNSPACED_LETTER

CONVERSATIONS = ("dialogue", "dialog", "chat", "conversation")
SPEAKER_KEYS = ("speaker", "speakername", "speakerlabel", "speakerid", "spk")
TEXT_KEYS = (
    "text", "content", "utterance", "utt", "value", "message", "msg", "sentence", "sentences",
    "body", "line", "transcript", "tokens", "words", "summary", "article", "document",
    "said", "speech", "dialogue", "word",
)  # fmt: skip
# What scripts write where a value is missing.
MISSING = {"nan", "NaN", "NA", "N/A", "<NA>", "null", "NULL", "None", "\\N"}
_PERSON_KEYS = (
    *SPEAKER_KEYS, "role", "from", "sender", "participant", "who", "user", "username", "name",
    "author", "agent", "person", "character", "actor", "interlocutor",
)  # fmt: skip
_SENTENCE_LISTS = (
    "sentences", "sents", "lines", "utterances", "turns", "highlights", "tokens", "words",
    "messages", "segments", "transcripts", "conversations",
)  # fmt: skip
_NAME = re.compile(r"[\w#.'-]+(?: [\w#'-]+){0,2}(?<!\.)")
_ENDS_A_SENTENCE = re.compile(r"""\w[.!?。！？]["'”’)]*$""")
_WORDS_JUDGED, _LONGEST_MEAN_WORD, _MOST_ANSWERS = 200, 12, 5
_UNSPACED = rf"(?:{UNSPACED_LETTER.pattern}|[，。、！？])"
# NLTK leaves these: a full stop within the text, and spaces in a script that has none.
_SPACE_LEFT = re.compile(rf" (?=\. )|(?<={_UNSPACED}) (?={_UNSPACED})")


class _Turn(str):
    """What someone said, after their name. It counts as one sentence."""


def read_cell(row: Row, column: str, noun: str, told: str | None) -> tuple[list[Document], str]:
    """The texts, and what their list was read as, if there was one. `noun` says what a text is.

    `told` is what the user said that a list holds: "sentences", "words", or the noun's plural.
    Without it, a list holds several texts under a plural name.
    """
    cell, key = row.value(column), column_key(column)
    answers = messages_by_role(cell if isinstance(cell, list) else [cell])
    if noun == "reference" and list(answers) == ["assistant"]:
        cell = answers["assistant"][0] if len(answers["assistant"]) == 1 else answers["assistant"]
    has_words = told == "words" or ((not told or _is_nested(cell)) and _are_words(column, cell))
    speakers = [name for name in row.fields if column_key(name) in ("speaker", "speakers")]
    if speakers and noun == "document" and not has_words:
        cell = _paired(row.value(speakers[0], strict=False), cell)
    value = _texts(row, column, cell)
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, _Turn) for item in items):
        return [[row.text(column, item) for item in items]], "turns, each with its speaker"
    if isinstance(value, str):
        return ["" if value.strip() in MISSING else written_bytes(value)], ""
    if " " in value and all(isinstance(item, str) and " " not in item.strip() for item in value):
        return ["".join(value)], "words and the spaces between them"
    if value and isinstance(cell, list) and all(map(_is_segment, cell)):
        return [joined(("", row.lines(column, said)) for said in value)], "segments"
    if has_words and isinstance(value := _detokenized(value), str):
        return [value], "words"
    is_plural = key.endswith("s") and not key.endswith(_SENTENCE_LISTS)
    several = told == f"{noun}s" or (is_plural and told != "sentences")
    suffix = ", each a list of words" if has_words else ""
    if not (several or _is_nested(value)):
        return [value], f"the sentences of one {noun}{suffix}"
    texts = [t if isinstance(t, str) else [row.text(column, each) for each in t] for t in value]
    return texts, f"{noun}s{suffix}"


def _texts(row: Row, column: str, value: object) -> Any:
    """Texts in lists. An object stands for its text, or for a turn if it names a speaker."""
    if isinstance(value, list | tuple):
        if column_key(column) in (*CONVERSATIONS, "transcript", "turns") and _are_pairs(value):
            value = [{"speaker": speaker, "text": said} for speaker, said in value]
        return [_texts(row, column, item) for item in value]
    if not isinstance(value, dict):
        return row.text(column, value)
    inner = Row(row.where, value)
    if not (text_key := inner.find(TEXT_KEYS)):
        path = next(iter(text_paths(value, column)), f"{column}.KEY")
        raise row.unclear(
            f"'{column}' holds an object with no 'text' among its keys. "
            f"Give the path to the text as the column, as in '{path}'."
        )
    text, speaker = value[text_key], value.get(inner.find(_PERSON_KEYS))
    # An article's author does not speak in it.
    is_written = column_key(column).startswith(("doc", "article", "ref", "summar"))
    if (is_written or inner.find(("title", "url"))) and not inner.find(("speaker", "role")):
        speaker = None
    if isinstance(speaker, list):
        return _texts(row, column, _paired(speaker, text))
    said, name = _texts(row, column, text), speaker_name(row, speaker)
    if not name:
        return said
    said = " ".join(row.lines(column, said).split())
    return _Turn(said and f"{name}: {said}")


def speaker_name(row: Row, speaker: object) -> str:
    if isinstance(speaker, dict):
        speaker = speaker.get(Row(row.where, speaker).find((*_PERSON_KEYS, "label", "id")))
    return Row(row.where, {"speaker": speaker}).label("speaker")


def _paired(speakers: object, said: object) -> object:
    """Turns, if a list of speakers stands beside a list of what they say."""
    if isinstance(speakers, list) and isinstance(said, list) and len(speakers) == len(said):
        return [{"speaker": who, "text": text} for who, text in zip(speakers, said, strict=True)]
    return said


def _are_pairs(turns: list[Any] | tuple[Any, ...]) -> bool:
    """True for turns written as [speaker, text]."""
    return all(
        isinstance(turn, list | tuple) and len(turn) == 2 and _NAME.fullmatch(str(turn[0]))
        for turn in turns
    )


def _are_words(column: str, cell: object) -> bool:
    """True for single words, as a tokenizer leaves them."""
    texts = [text for _, text in islice(leaves(cell), _WORDS_JUDGED) if isinstance(text, str)]
    if len(texts) < 2 or sum(map(len, texts)) > _LONGEST_MEAN_WORD * len(texts):
        return False
    spaced = sum(" " in text or len(UNSPACED_LETTER.findall(text)) > 6 for text in texts)
    ended = sum(bool(_ENDS_A_SENTENCE.search(text)) for text in texts)
    # A few one-word answers are no tokenizer's work, but a lone full stop is.
    is_cut = any(text in ".,!?。，" for text in filter(None, texts)) or len(texts) > _MOST_ANSWERS
    is_one_text = not column.lower().endswith("s") or _is_nested(cell)
    is_cut = is_cut or (is_one_text and any(map(str.islower, texts)))
    return is_cut and spaced <= len(texts) / 20 and ended < len(texts) / 2


def _is_nested(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, list) for item in value)


def _is_segment(item: object) -> bool:
    return isinstance(item, dict) and ("timestamp" in item or {"start", "end"} <= item.keys())


def _detokenized(value: list[Any]) -> Any:
    """With each innermost list of words as text, and punctuation back at its word."""
    if any(isinstance(item, list | _Turn) for item in value):
        return [_detokenized(item) if isinstance(item, list) else item for item in value]
    # NLTK takes a second to import, and only lists of words need it.
    from nltk.tokenize.treebank import TreebankWordDetokenizer

    tokens = list(filter(None, map(str.strip, value)))
    return _SPACE_LEFT.sub("", TreebankWordDetokenizer().detokenize(tokens, True))


def cell_text(row: Row, column: str) -> str:
    """All that a cell holds, with a line for each item of a list."""
    return "\n".join(map(as_text, read_cell(row, column, "text", "sentences")[0]))
