"""From documents as they were read to clean sentences, in the language of each."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import islice

from sumcurve.corpora import limits
from sumcurve.corpora.account import Account
from sumcurve.corpora.entry import Document, as_text, size_of, visible
from summarizers.errors import InputError
from summarizers.text.segmenter import UNSPACED_LANGUAGES, UNSPACED_LETTER
from summarizers.text.sentences import clean, split_given, split_sentences
from summarizers.text.written import marked_lines

_MARKUP = re.compile(r"</[A-Za-z][\w-]*>|<br ?/?>|&(?:amp|quot|nbsp|#\d+);")
_ENGLISH = re.compile(r"the|and|of|to|is|it|that|for|with|you|were|have|has|this|at", re.IGNORECASE)
_WORDS_JUDGED = range(60, 1000)
_LEAST_ENGLISH = 0.03


def split_documents(
    documents: list[Document], language: str, sentence_per_line: bool, where: str, account: Account
) -> list[list[str]]:
    """The sentences of one topic. An empty document is left out, with a warning."""
    warn = partial(account.warn, where)
    limits.TOPIC_CHARACTERS.check(size_of(documents), where)
    kept = []
    count = 0
    for document in documents:
        if isinstance(document, str) and not sentence_per_line:
            sentences = split_sentences(visible(document), language, warn)
        else:
            given = document.splitlines() if isinstance(document, str) else document
            lines = filter(None, (clean(visible(line)) for line in given))
            sentences = [s for line in lines for s in split_given(line, language, warn)]
        count += len(sentences)
        limits.TOPIC_SENTENCES.check(count, where)
        warn_of_markup(" ".join(sentences), where, account)
        if not sentences:
            warn("An empty document was left out.")
            continue
        kept.append(sentences)
        if doubt := wrong_language_warning(sentences[0], language):
            warn(doubt)
    return kept


def split_reference(reference: Document, language: str, sentence_per_line: bool) -> str:
    """A sentence a line. Only a reference that is all on one line is split like a document."""
    is_given = isinstance(reference, list) or sentence_per_line
    lines = marked_lines(visible(as_text(reference)))
    if len(lines) == 1 and not is_given:
        lines = split_sentences(lines[0], language)
    return "\n".join(lines)


def warn_of_markup(text: str, where: str, account: Account) -> None:
    """What earlier tools left in the text is kept, since only the user can tell what was meant."""
    if _MARKUP.search(text):
        account.warn(where, "Tags or entities such as </p> and &amp; were kept as text.")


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


def wrong_language_warning(text: str, language: str) -> str | None:
    """Text without spaces has no words until its language is known."""
    if language in UNSPACED_LANGUAGES or 2 * len(UNSPACED_LETTER.findall(text)) <= len(text):
        return None
    return (
        f"The text looks Chinese, Japanese or Thai, but its language is '{language}', so its words "
        "are not found. Choose zh, ja or th with --language."
    )


def not_english_warning(sentences: Iterable[str]) -> str | None:
    """For text that is taken to be English only because nothing states its language."""
    words = list(islice((w for text in sentences for w in text.split()), _WORDS_JUDGED.stop))
    # `wrong_language_warning` speaks for these.
    if sum(bool(UNSPACED_LETTER.search(word)) for word in words) > len(words) / 2:
        return None
    common = sum(bool(_ENGLISH.fullmatch(word)) for word in words)
    if len(words) < _WORDS_JUDGED.start or common >= _LEAST_ENGLISH * len(words):
        return None
    return (
        "The text does not look English, but was read with English abbreviations and stop words. "
        "State its language with --language."
    )
