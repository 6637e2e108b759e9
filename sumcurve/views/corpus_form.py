"""Adding a corpus: choose files, see them as they were read, and save."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from sumcurve.analysis.figures import counted
from sumcurve.corpora.options import ReadOptions, UnclearColumns
from sumcurve.corpora.reading import Reading, read_corpus
from sumcurve.corpora.uploads import save_uploads
from sumcurve.errors import MENDABLE, explain
from sumcurve.library.corpora import DEFAULT_WORDS, check_new_name, save_corpus
from sumcurve.library.request import MAX_BUDGET
from sumcurve.reports import markup
from sumcurve.reports.markup import tag
from sumcurve.topic import Topic
from sumcurve.views.frame import Page, explained, heading, notify, notify_next, show
from sumcurve.views.url_state import change
from summarizers.text.language import LANGUAGE_NAMES

_SENTENCES_SHOWN = 12
_DOCUMENTS_SHOWN = 3
_TOPICS_OFFERED = 1000


def corpus_form(page: Page) -> None:
    left, right = st.columns(2)
    with left:
        uploads = st.file_uploader(
            "Upload a table, text files or a zip", accept_multiple_files=True
        )
    with right:
        path = st.text_input("Or a file or folder on this machine").strip()
        references = st.text_input("References, if they lie apart").strip()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        language = choose_language()
        encoding = st.text_input("Encoding", placeholder="Detected", width=200).strip()
        by_line = st.toggle("A sentence a line")
    if not uploads and not path:
        show(
            markup.caption("JSON Lines, JSON, CSV, TSV, Excel, Parquet, text, DUC SGML or .story.")
        )
        return
    apart = typed_path(references) if references else None
    options = ReadOptions(apart, language, by_line, encoding=encoding or None)
    reading = _read(uploads, path, options)
    if isinstance(reading, UnclearColumns) and reading.columns:
        notify(explain(reading), "warning")
        options = _choose_columns(reading.columns, options)
        if not options.document_column or not options.reference_columns:
            return
        reading = _read(uploads, path, options)
    if not isinstance(reading, Reading):
        notify(explain(reading), "error")
        st.button("Read it again", on_click=st.session_state.pop, args=("readings", None))
        return
    _save(page, reading, (Path(uploads[0].name) if uploads else typed_path(path)).stem)
    _preview(reading)


def typed_path(text: str) -> Path:
    """With the quotes that a file manager adds taken off. An unknown ~name is left as it is."""
    return Path(os.path.expanduser(text.strip("\"'"))).absolute()  # noqa: PTH111


def choose_language() -> str | None:
    return st.selectbox(
        "Language", list(LANGUAGE_NAMES), index=None, width=260,
        format_func=LANGUAGE_NAMES.__getitem__, placeholder="As in the file, or English",
    )  # fmt: skip


def _read(uploads: list[Any], path: str, options: ReadOptions) -> Reading | Exception:
    """Reading is slow and every click reruns the page, so the last two results are kept."""
    key = repr(([upload.file_id for upload in uploads], path, options))
    readings = st.session_state.setdefault("readings", {})
    if key not in readings:
        with st.spinner("Reading"), tempfile.TemporaryDirectory() as folder:
            try:
                files = [(upload.name, upload.getvalue()) for upload in uploads]
                source = save_uploads(files, Path(folder)) if files else typed_path(path)
                readings[key] = read_corpus(source, options)
            except MENDABLE as error:
                readings[key] = error
    readings[key] = readings.pop(key)
    for stale in list(readings)[:-2]:
        del readings[stale]
    return readings[key]


def _choose_columns(columns: list[str], options: ReadOptions) -> ReadOptions:
    with st.container(horizontal=True):
        return replace(
            options,
            document_column=st.selectbox("Documents are in", columns, index=None),
            reference_columns=tuple(st.multiselect("References are in", columns)),
            id_column=st.selectbox("Ids are in", columns, index=None, placeholder="Optional"),
        )


def _save(page: Page, reading: Reading, suggested: str) -> None:
    topics = reading.topics
    sizes = [
        counted(len(topics), "topic"),
        counted(sum(len(topic.documents) for topic in topics), "document"),
        counted(sum(len(part) for topic in topics for part in topic.documents), "sentence"),
        counted(sum(len(topic.references) for topic in topics), "reference"),
    ]
    heading(f"Read as {reading.format}: {', '.join(sizes)}")
    for warning in reading.warnings:
        notify(warning, "warning")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", suggested)
        words = st.number_input("Budget in words", 1, MAX_BUDGET, DEFAULT_WORDS, width=200)
        is_saved = st.button("Save the corpus", type="primary")
    if is_saved:
        with explained():
            save_corpus(page.db, check_new_name(page.db, name), topics, words)
            del st.session_state["readings"]
            notify_next(f"Saved {name}. Choose it on the Runs page.")
            change("section", "stored")
            st.rerun()


def _preview(reading: Reading) -> None:
    topics = {topic.id: topic for topic in reading.topics[:_TOPICS_OFFERED]}
    topic: Topic = topics[st.selectbox("Preview a topic", list(topics))]
    cards = []
    for number, sentences in enumerate(topic.documents[:_DOCUMENTS_SHOWN], 1):
        title = (
            f"Document {number} of {len(topic.documents)}, {counted(len(sentences), 'sentence')}"
        )
        numbered = enumerate(sentences[:_SENTENCES_SHOWN], 1)
        lines = (tag("p", tag("span.sc-tag", n), text) for n, text in numbered)
        cards.append(tag("div.sc-card", tag("div.sc-card-head", title), *lines))
    head = tag("div.sc-card-head", counted(len(topic.references), "reference"))
    aside = tag("div.sc-card.sc-references", head, *(tag("p", text) for text in topic.references))
    show(tag("div.sc-case", tag("div.sc-cards", *cards), aside))
