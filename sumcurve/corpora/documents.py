"""Documents to summarize, with no references."""

from collections.abc import Sequence
from pathlib import Path

from sumcurve.corpora import limits
from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.entry import size_of
from sumcurve.corpora.languages import language_of
from sumcurve.corpora.layouts.text_files import file_documents
from sumcurve.corpora.options import DEFAULTS, ReadOptions
from sumcurve.corpora.splitting import split_documents
from summarizers.errors import InputError


def read_documents(
    paths: Sequence[Path], options: ReadOptions = DEFAULTS
) -> tuple[list[list[str]], list[str]]:
    """The documents as sentences, and warnings. A folder stands for the files in it."""
    language = language_of("", options.language, "")
    documents: list[list[str]] = []
    sentences = characters = 0
    with Import(options.encoding) as source:
        for file in (file for path in paths for file in source.open(path).files()):
            texts = file_documents(file, options)
            characters += size_of(texts)
            limits.TOPIC_CHARACTERS.check(characters, file.label)
            split = split_documents(
                texts, language, options.sentence_per_line, file.label, source.notices
            )
            sentences += sum(map(len, split))
            limits.TOPIC_SENTENCES.check(sentences, file.label)
            documents += split
        if not documents:
            raise InputError(f"{', '.join(map(str, paths))}: there is no text to summarize.")
        return documents, source.notices.messages()
