"""The texts in a cell: one, or a list of texts, sentences, words or turns."""

import re
from dataclasses import dataclass
from typing import Any

from sumcurve.corpora.entry import Document, as_text
from sumcurve.corpora.tables.nested import text_paths, written_bytes
from sumcurve.corpora.tables.row import Row, column_key
from sumcurve.corpora.timed import joined
from summarizers.text.segmenter import UNSPACED_LETTER

CONVERSATIONS = ("dialogue", "dialog", "chat", "conversation")
_NAME = re.compile(r"[\w#.'-]+(?: [\w#'-]+){0,2}(?<!\.)")
_SENTENCE_LISTS = (
    "sentences", "sents", "lines", "utterances", "turns", "highlights", "tokens", "words",
    "messages", "segments", "transcripts", "conversations",
)  # fmt: skip
_SPEAKER_KEYS = (
    "speaker", "speakername", "speakerid", "speakerlabel", "spk", "role", "from", "sender",
    "participant", "who", "user", "username", "name", "author", "agent", "person",
    "character", "actor", "interlocutor",
)  # fmt: skip
TEXT_KEYS = (
    "text", "content", "utterance", "utt", "value", "message", "msg", "sentence", "sentences",
    "body", "line", "transcript", "tokens", "words", "summary", "article", "document",
    "said", "speech", "dialogue", "word",
)  # fmt: skip
# What scripts write where a value is missing.
MISSING = {"nan", "NaN", "NA", "N/A", "<NA>", "null", "NULL", "None", "\\N"}
_UNSPACED = rf"(?:{UNSPACED_LETTER.pattern}|[，。、！？])"
# NLTK leaves these: a full stop within the text, and spaces in a script that has none.
_SPACE_LEFT = re.compile(rf" (?=\. )|(?<={_UNSPACED}) (?={_UNSPACED})")


@dataclass(frozen=True)
class Cell:
    texts: list[Document]
    read_as: str = ""
    """What its list held, if it had one."""

    @property
    def text(self) -> str:
        return "\n".join(map(as_text, self.texts))


def read_cell(row: Row, column: str, noun: str, several: bool | None, has_words: bool) -> Cell:
    """`several` says whether a list of texts is several, or the sentences of one.

    If it is None, a list is several under a plural name. `noun` says what a text is.
    """
    value = row.value(column)
    if noun == "document" and not has_words:
        value = _with_speakers(row, value)
    is_timed = isinstance(value, list) and value and all(map(_is_segment, value))
    value = _without_objects(row, column, value)
    if is_timed and not _has_turns(value):
        return Cell([joined(("", row.lines(column, said)) for said in value)], "segments")
    value = [value] if isinstance(value, _Turn) else value
    if not isinstance(value, list):
        text = written_bytes(row.text(column, value))
        return Cell(["" if text.strip() in MISSING else text])
    if value and all(isinstance(item, _Turn) for item in value):
        return Cell([[turn.text for turn in value]], "turns, each with its speaker")
    if has_words and not _has_turns(value):
        value = _joined(row, column, value)
        if isinstance(value, str):
            return Cell([value], "words")
    else:
        has_words = False
    suffix = ", each a list of words" if has_words else ""
    if several is None:
        key = column_key(column)
        several = key.endswith("s") and not key.endswith(_SENTENCE_LISTS)
    if several or any(isinstance(item, list) for item in value):
        return Cell([_text(row, column, item) for item in value], f"{noun}s{suffix}")
    return Cell([_text(row, column, value)], f"the sentences of one {noun}{suffix}")


@dataclass(frozen=True)
class _Turn:
    said: str
    speaker: str = ""

    @property
    def text(self) -> str:
        said = " ".join(self.said.split())
        return f"{self.speaker}: {said}" if self.speaker and said else said


def _with_speakers(row: Row, value: object) -> object:
    """Turns, if a list of speakers stands beside a list of what they say."""
    if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        return value
    names = [name for name in row.fields if column_key(name) in ("speaker", "speakers")]
    speakers = row.value(names[0], strict=False) if names else None
    if not (isinstance(speakers, list) and len(speakers) == len(value)):
        return value
    return [{"speaker": who, "text": said} for who, said in zip(speakers, value, strict=True)]


def _is_segment(item: object) -> bool:
    return isinstance(item, dict) and ("timestamp" in item or {"start", "end"} <= item.keys())


def _are_pairs(value: list[Any] | tuple[Any, ...]) -> bool:
    """True for turns written as [speaker, text]."""
    return all(
        isinstance(item, list | tuple) and len(item) == 2 and _NAME.fullmatch(str(item[0]))
        for item in value
    )


def _has_turns(value: object) -> bool:
    return any(map(_has_turns, value)) if isinstance(value, list) else isinstance(value, _Turn)


def _text(row: Row, column: str, item: object) -> Document:
    if isinstance(item, list):
        return [part.text if isinstance(part, _Turn) else row.text(column, part) for part in item]
    return item.text if isinstance(item, _Turn) else row.text(column, item)


def _without_objects(row: Row, column: str, value: object) -> Any:
    """An object stands for its text, or for a turn if it names a speaker."""
    if isinstance(value, list | tuple):
        if _are_pairs(value) and column_key(column) in (*CONVERSATIONS, "transcript", "turns"):
            value = [{"speaker": speaker, "text": said} for speaker, said in value]
        items = [_without_objects(row, column, item) for item in value]
        if any(isinstance(item, _Turn) for item in items):
            return [_Turn(item) if isinstance(item, str) else item for item in items]
        return items
    if not isinstance(value, dict):
        return value
    inner = Row(row.where, value)
    if not (text_key := inner.find(TEXT_KEYS)):
        path = next(iter(text_paths(value, column)), f"{column}.KEY")
        raise row.unclear(
            f"'{column}' holds an object with no 'text' among its keys. "
            f"Give the path to the text as the column, as in '{path}'."
        )
    text = value[text_key]
    speaker_key = inner.find(_SPEAKER_KEYS)
    speaker = value.get(speaker_key)
    if isinstance(speaker, dict):
        speaker = speaker.get(Row(row.where, speaker).find((*_SPEAKER_KEYS, "label", "id")))
    # An article's author does not speak in it.
    is_written = column_key(column).startswith(("doc", "article", "ref", "summar"))
    is_article = (is_written or inner.find(("title", "url"))) and not inner.find(
        ("speaker", "role")
    )
    if is_article:
        return _without_objects(row, column, text)
    if isinstance(speaker, list) and isinstance(text, list) and len(speaker) == len(text):
        turns = [{"speaker": who, "text": said} for who, said in zip(speaker, text, strict=True)]
        return _without_objects(row, column, turns)
    said = _without_objects(row, column, text)
    name = Row(row.where, {"speaker": speaker}).label("speaker")
    return _Turn(row.lines(column, said), name) if name else said


def _joined(row: Row, column: str, value: list[Any]) -> str | list[Any]:
    """With each innermost list as text, and punctuation back at its word."""
    if any(isinstance(item, list) for item in value):
        return [_joined(row, column, item) if isinstance(item, list) else item for item in value]
    # NLTK takes a second to import, and only lists of words need it.
    from nltk.tokenize.treebank import TreebankWordDetokenizer

    tokens = [token for item in value if (token := row.text(column, item).strip())]
    return _SPACE_LEFT.sub("", TreebankWordDetokenizer().detokenize(tokens, True))
