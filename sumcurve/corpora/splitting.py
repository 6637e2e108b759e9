"""From documents as they were read to clean sentences."""

import re

from sumcurve.corpora import limits
from sumcurve.corpora.characters import visible
from sumcurve.corpora.entry import Document, as_text, size_of
from sumcurve.corpora.languages import wrong_language_warning
from sumcurve.corpora.notices import Notices
from summarizers.text.sentences import LONGEST_SENTENCE, clean, split_sentences
from summarizers.text.written import marked_lines

_MARKUP = re.compile(r"</[A-Za-z][\w-]*>|<br ?/?>|&(?:amp|quot|nbsp|#\d+);")


def split_documents(
    documents: list[Document], language: str, sentence_per_line: bool, where: str, notices: Notices
) -> list[list[str]]:
    """The sentences of one topic. An empty document is left out, with a warning."""
    limits.TOPIC_CHARACTERS.check(size_of(documents), where)
    split = []
    count = 0
    for document in documents:
        if isinstance(document, str) and not sentence_per_line:
            text = visible(document)
            sentences = split_sentences(text, language, lambda text: notices.add(where, text))
        else:
            given = document.splitlines() if isinstance(document, str) else document
            sentences = [text for line in given if (text := clean(visible(line)))]
            if any(sentence.count(" ") >= LONGEST_SENTENCE for sentence in sentences):
                notices.add(where, f"A sentence given has over {LONGEST_SENTENCE} words.")
        count += len(sentences)
        limits.TOPIC_SENTENCES.check(count, where)
        warn_of_markup(" ".join(sentences), where, notices)
        if sentences:
            split.append(sentences)
            if doubt := wrong_language_warning(sentences[0], language):
                notices.add(where, doubt)
        else:
            notices.add(where, "An empty document was left out.")
    return split


def split_reference(reference: Document, language: str, sentence_per_line: bool) -> str:
    """A sentence a line. Only a reference that is all on one line is split like a document."""
    is_given = isinstance(reference, list) or sentence_per_line
    lines = marked_lines(visible(as_text(reference)))
    if len(lines) == 1 and not is_given:
        lines = split_sentences(lines[0], language)
    return "\n".join(lines)


def warn_of_markup(text: str, where: str, notices: Notices) -> None:
    """What earlier tools left in the text is kept, since only the user can tell what was meant."""
    if _MARKUP.search(text):
        notices.add(where, "Tags or entities such as </p> and &amp; were kept as text.")
