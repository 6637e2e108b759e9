"""From an entry as it was read to a topic of clean sentences, in its language."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from sumcurve.corpora import limits
from sumcurve.corpora.account import Account
from sumcurve.corpora.entry import Document, Entry, as_text, size_of, visible
from sumcurve.corpora.options import ReadOptions
from sumcurve.topic import Topic
from summarizers.errors import InputError
from summarizers.text.segmenter import UNSPACED_LANGUAGES, UNSPACED_LETTER
from summarizers.text.sentences import clean, split_given, split_sentences
from summarizers.text.written import marked_lines

_MARKUP = re.compile(r"</[A-Za-z][\w-]*>|<br ?/?>|&(?:amp|quot|nbsp|#\d+);")
_ENGLISH = re.compile(r"(?i)\b(?:the|and|of|to|is|it|that|for|with|you|were|have|has|this|at)\b")
_CHARACTERS_JUDGED, _FEWEST_WORDS, _LEAST_ENGLISH = 3000, 60, 0.03


def split_entry(entry: Entry, options: ReadOptions, account: Account) -> Topic:
    """An empty document or reference is left out, with a warning."""
    warn, by_line = partial(account.warn, entry.where), options.sentence_per_line
    language = language_of(entry.language, options.language, entry.where)
    limits.TOPIC_CHARACTERS.check(size_of(entry.documents), entry.where)
    documents = [_sentences(text, language, by_line, warn) for text in entry.documents]
    limits.TOPIC_SENTENCES.check(sum(map(len, documents)), entry.where)
    references = [_reference(text, language, by_line) for text in entry.references]
    if not all([*documents, *references]):
        warn(f"An empty {'reference' if all(documents) else 'document'} was left out.")
    documents, references = list(filter(None, documents)), list(filter(None, references))
    topic = Topic(entry.id, documents, references, language, entry.fields, facts=entry.facts)
    for doubt in _doubts(topic, has_stated_language=bool(entry.language or options.language)):
        warn(doubt)
    return topic


def _sentences(
    document: Document, language: str, by_line: bool, warn: Callable[[str], object]
) -> list[str]:
    if isinstance(document, str) and not by_line:
        return split_sentences(visible(document), language, warn)
    given = document.splitlines() if isinstance(document, str) else document
    lines = filter(None, (clean(visible(line)) for line in given))
    return [sentence for line in lines for sentence in split_given(line, language, warn)]


def _reference(reference: Document, language: str, by_line: bool) -> str:
    """A sentence a line. Only a reference that is all on one line is split like a document."""
    lines = marked_lines(visible(as_text(reference)))
    if len(lines) == 1 and isinstance(reference, str) and not by_line:
        lines = split_sentences(lines[0], language)
    return "\n".join(lines)


def _doubts(topic: Topic, has_stated_language: bool) -> Iterator[str]:
    """The text stays as it is, since only the user can tell what was meant."""
    text = " ".join(topic.sentences)
    if any(map(_MARKUP.search, [text, *topic.references])):
        yield "Tags or entities such as </p> and &amp; were kept as text."
    if min(map(len, topic.references), default=0) > len(text):
        yield "The references are longer than the documents. Are the two swapped?"
    start = text[:_CHARACTERS_JUDGED]
    words, is_unspaced = len(start.split()), 2 * len(UNSPACED_LETTER.findall(start)) > len(start)
    if is_unspaced and topic.language not in UNSPACED_LANGUAGES:
        yield (
            f"The text looks Chinese, Japanese or Thai, but its language is '{topic.language}', "
            "so its words are not found. Choose zh, ja or th with --language."
        )
    is_english = words < _FEWEST_WORDS or len(_ENGLISH.findall(start)) >= _LEAST_ENGLISH * words
    if not (has_stated_language or is_english or is_unspaced):
        yield (
            "The text does not look English, but was read with English abbreviations and stop "
            "words. State its language with --language."
        )


def language_of(stated: str, asked: str | None, where: str) -> str:
    # The language module loads the stemmers, which a command's start should not wait for.
    from summarizers.text.language import language_code

    default = language_code(asked or "en")
    try:
        code = language_code(stated) if stated else default
    except InputError as error:
        # The column may mean something else, such as a programming language.
        if asked:
            return default
        raise InputError(f"{where}: {error} Or state it for all rows with --language.") from error
    if asked and code != default:
        raise InputError(
            f"{where}: the language is '{stated}', but --language says '{asked}'. "
            "Leave out the option, or change the row."
        )
    return code
