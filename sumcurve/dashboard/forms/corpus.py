"""Adding a corpus: choose files, see them as they were read, and save."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from sumcurve.analysis.figures import counted
from sumcurve.corpora.options import DocumentsAs, ListAs, ReadOptions
from sumcurve.corpora.reading import Reading, read_corpus
from sumcurve.dashboard.labels import LABELS
from sumcurve.dashboard.forms import files
from sumcurve.dashboard.frame import Page, explained, heading, notify, notify_next, show
from sumcurve.dashboard.url_state import change
from sumcurve.library.corpora import (
    DEFAULT_WORDS,
    budget_warning,
    check_new_name,
    save_corpus,
    usual_length,
)
from sumcurve.library.planning.request import MAX_BUDGET
from sumcurve.reports import markup
from sumcurve.reports.markup import tag
from sumcurve.topic import Topic

_SENTENCES_SHOWN = 12
_DOCUMENTS_SHOWN = 3
_TOPICS_OFFERED = 1000


def corpus_form(page: Page) -> None:
    chosen = files.choose_files("corpus", "Upload a table, text files or a zip")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = reading_options()
        by_line = st.toggle(LABELS["--sentence-per-line"])
        is_bare = st.toggle(LABELS["--no-references"], help="There is no ROUGE then.")
        skips = st.toggle(LABELS["--skip-incomplete"])
    if not chosen:
        show(
            markup.caption(
                "JSON Lines, JSON, CSV, TSV, Excel, Parquet, text, subtitles, DUC SGML or .story."
            )
        )
        return
    options = replace(
        options, sentence_per_line=by_line, no_references=is_bare, skip_incomplete=skips
    )
    guess = files.read_files(chosen, read_corpus, options)
    pickers = files.ColumnPickers(
        chosen, guess if isinstance(guess, files.Fault) else guess.account
    )
    options = choose_columns(pickers, options, with_ids=True)
    if isinstance(reading := files.read_files(chosen, read_corpus, options), files.Fault):
        notify(reading.message, "warning" if reading.columns else "error")
        st.button("Read it again", on_click=st.session_state.pop, args=("readings", None))
        return
    _save(page, reading, Path(chosen.names[0]).stem)
    _preview(reading)


def reading_options() -> ReadOptions:
    apart = st.text_input(LABELS["--references"], placeholder="A path on this machine").strip()
    references = files.typed_path(apart) if apart else None
    return ReadOptions(references, files.choose_language(), encoding=files.choose_encoding())


def choose_columns(
    pickers: files.ColumnPickers, options: ReadOptions, with_ids: bool
) -> ReadOptions:
    if not pickers.columns:
        return options
    with st.container(horizontal=True):
        return replace(
            options,
            document_column=pickers.one("--document-column", "documents") or None,
            reference_columns=()
            if options.no_references
            else pickers.several("--reference-column", "references"),
            id_column=pickers.one("--id-column", "ids", "The rows are numbered")
            if with_ids
            else None,
            documents_as=st.selectbox(
                LABELS["--documents-as"], list(DocumentsAs), None, placeholder="As it seems"
            ),
            list_as=st.selectbox(
                LABELS["--list-as"], list(ListAs), None, placeholder="As it seems"
            ),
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
    files.show_account(reading.account)
    for warning in reading.warnings:
        notify(warning, "warning")
    st.session_state.setdefault("corpus-words", DEFAULT_WORDS)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", suggested)
        words = st.number_input(LABELS["--words"], 1, MAX_BUDGET, key="corpus-words", width=200)
        is_saved = st.button("Save the corpus", type="primary")
    if advice := budget_warning(words, length := usual_length(topics)):
        with st.container(horizontal=True, vertical_alignment="center"):
            notify(advice, "warning")
            st.button(
                f"Use {length} words",
                on_click=st.session_state.update,
                args=({"corpus-words": length},),
            )
    if is_saved:
        with explained():
            save_corpus(page.db, check_new_name(page.db, name), topics, words)
            files.forget_files("corpus")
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
