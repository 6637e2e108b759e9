"""Adding a corpus: choose files, see them as they were read, and save."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from sumcurve.analysis.figures import counted
from sumcurve.corpora.options import DocumentsAs, ListAs, ReadOptions
from sumcurve.corpora.reading import Reading, read_corpus
from sumcurve.dashboard.address import change
from sumcurve.dashboard.forms import files
from sumcurve.dashboard.frame import explained, notify, notify_next, show
from sumcurve.dashboard.labels import LABELS
from sumcurve.library.corpora import (
    budget_warning,
    check_new_name,
    default_budget,
    save_corpus,
    usual_length,
)
from sumcurve.library.library import Library
from sumcurve.library.options import MAX_BUDGET
from sumcurve.pages.blocks import Caption, Card, Cards, Heading, Passage, Span
from sumcurve.pages.query import Link
from sumcurve.topic import Topic

_SENTENCES_SHOWN = 12
_DOCUMENTS_SHOWN = 3
_TOPICS_OFFERED = 1000
_FORMATS = "JSON Lines, JSON, CSV, TSV, Excel, Parquet, text, subtitles, DUC SGML or .story."


def corpus_form(library: Library) -> None:
    chosen = files.choose_files("corpus", "Upload a table, text files or a zip")
    options = reading_options()
    with st.container(horizontal=True):
        options = replace(
            options,
            sentence_per_line=st.toggle(LABELS["--sentence-per-line"]),
            no_references=st.toggle(LABELS["--no-references"], help="There is no ROUGE then."),
            skip_incomplete=st.toggle(LABELS["--skip-incomplete"]),
        )
    if not chosen:
        return show(Caption(_FORMATS))
    pickers = files.ColumnPickers(chosen, read_corpus, options)
    if pickers.columns:
        with st.container(horizontal=True):
            options = replace(
                choose_texts(pickers, options),
                id_column=pickers.one("--id-column", "ids", "The rows are numbered"),
                facts_column=pickers.one("--facts-column", "facts", "None"),
            )
    if isinstance(reading := files.read_files(chosen, read_corpus, options), files.Fault):
        notify(reading.message, "warning" if reading.columns else "error")
        st.button("Read it again", on_click=files.forget_readings)
        return
    _save(library, reading, Path(chosen.names[0]).stem)
    topics = {topic.id: topic for topic in reading.topics[:_TOPICS_OFFERED]}
    show(_preview(topics[st.selectbox("Preview a topic", list(topics))]))


def reading_options() -> ReadOptions:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        apart = st.text_input(LABELS["--references"], placeholder="A path on this machine").strip()
        return ReadOptions(
            references=files.typed_path(apart) if apart else None,
            language=files.choose_language(),
            encoding=files.choose_encoding(),
            rows=files.choose_rows(),
        )


def choose_texts(pickers: files.ColumnPickers, options: ReadOptions) -> ReadOptions:
    """The columns of the documents and the references, and what their lists hold."""
    options = replace(
        options,
        document_column=pickers.one("--document-column", "documents") or None,
        documents_as=st.selectbox(
            LABELS["--documents-as"], list(DocumentsAs), None, placeholder="As it seems"
        ),
    )
    if options.no_references:
        return options
    return replace(
        options,
        reference_columns=pickers.several("--reference-column", "references"),
        list_as=st.selectbox(LABELS["--list-as"], list(ListAs), None, placeholder="As it seems"),
    )


def _save(library: Library, reading: Reading, suggested_name: str) -> None:
    account, topics = reading.account, reading.topics
    sizes = (counted(count, noun.removesuffix("s")) for noun, count in account.counts.items())
    show(Heading(f"Read as {account.format}: {', '.join(sizes)}"))
    files.show_account(account)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", suggested_name).strip()
        words = st.number_input(
            LABELS["--words"], 1, MAX_BUDGET, default_budget(topics), width=200,
            help="How long summaries should be. It starts at the references' usual length.",
        )  # fmt: skip
        is_saved = st.button("Save the corpus", type="primary")
    if advice := budget_warning(words, usual_length(topics)):
        notify(advice, "warning")
    if is_saved:
        with explained():
            save_corpus(library.db, check_new_name(library.db, name), topics, words)
            files.forget_files("corpus")
            start = Span("Start a run on it.", link=Link.to("runs", corpus=name))
            notify_next([f"Saved {name}. ", start])
            change(section=None)
            st.rerun()


def _preview(topic: Topic) -> Cards:
    documents = [
        Card(
            f"Document {number} of {len(topic.documents)}, {counted(len(sentences), 'sentence')}",
            [Passage(text, str(n)) for n, text in enumerate(sentences[:_SENTENCES_SHOWN], 1)],
        )
        for number, sentences in enumerate(topic.documents[:_DOCUMENTS_SHOWN], 1)
    ]
    beside = [
        Card(counted(len(texts), noun), [Passage(text) for text in texts])
        for noun, texts in (("reference", topic.references), ("fact", topic.facts))
        if texts
    ]
    return Cards(documents, beside)
