"""The Data page: corpora and trained models."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from store.records import Corpus
from sumcurve.analysis.figures import counted
from sumcurve.corpora import builtin
from sumcurve.dashboard import frame
from sumcurve.dashboard.address import Controls, asked_query, publish
from sumcurve.dashboard.forms.corpus import corpus_form
from sumcurve.dashboard.forms.models import NOISE_CAUTION, download_form, show_jobs, training_form
from sumcurve.dashboard.frame import explained, is_read_only, notify, optional_area, show
from sumcurve.library.backup import back_up
from sumcurve.library.corpora import all_corpora, delete_corpus, rename_corpus
from sumcurve.library.library import Library
from sumcurve.library.models import delete_model, rename_model
from sumcurve.pages.blocks import Block, Caption, Code, Details, Heading, Paragraph, Span, Tone
from sumcurve.pages.query import PageQuery
from sumcurve.pages.view import Choices
from sumcurve.systems.trained import BACKGROUND, EXTRACTOR, NOISE, Model, list_models

_SECTIONS = {"stored": "Stored", "add": "Add a corpus", "train": "Train", "download": "Download"}
_KINDS = {BACKGROUND: "Background", EXTRACTOR: "Key-phrase extractor", NOISE: "Fitted noise"}


class Query(PageQuery):
    page_name = "data"
    section: str | None = None


def draw(library: Library) -> None:
    if is_read_only():
        notify("This dashboard is read-only, so data cannot be added or deleted here.")
        _stored(library)
        return
    choices = Choices(asked := asked_query(Query).query)
    section = choices.one("section", _SECTIONS)
    publish(asked, choices.query)
    Controls(choices).segments("section", "Section")
    with optional_area("jobs"):
        show_jobs(library)
    forms = {"add": corpus_form, "train": training_form, "download": download_form}
    forms.get(section, _stored)(library)


def _stored(library: Library) -> None:
    show(Heading("Corpora"))
    for corpus in all_corpora(library.db):
        _corpus(corpus)
    show(Heading("Trained models"))
    models = list_models(library.home)
    if not models:
        show(Caption("None yet. Under Train, fit a noise to your own recogniser or scanner."))
    for model in models:
        _model(model)
    if not is_read_only() and st.button("Back up everything", help="The store and the models."):
        with explained():
            notify(f"The backup is in {back_up(library.home)}.", "success")


def _corpus(corpus: Corpus) -> None:
    name = corpus.name or ""
    about = [
        counted(corpus.topics, "topic"),
        counted(corpus.documents, "document"),
        counted(corpus.sentences, "sentence"),
        counted(corpus.references, "reference"),
        *([counted(corpus.facts, "fact")] if corpus.facts else []),
        ", ".join(corpus.languages),
        f"budget of {corpus.words} words",
    ]
    with _row(name, about, Caption(corpus.credit)):
        if name != builtin.NAME:
            _rename_and_delete("corpus", name, rename_corpus, delete_corpus)


def _model(model: Model) -> None:
    more: list[Block] = []
    if model.kind == NOISE:
        more = [
            Caption(NOISE_CAUTION),
            Details("How well it predicts", [Code(model.facts["check"])]),
        ]
    with _row(model.name, [_KINDS.get(model.kind, "Unusable"), model.description], *more):
        _rename_and_delete("model", model.name, rename_model, delete_model)


def _row(name: str, about: list[str], *more: Block) -> st.delta_generator.DeltaGenerator:
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    with row:
        show(Paragraph([Span(name, Tone.STRONG), " · ", " · ".join(about)]), *more)
    return row


def _rename_and_delete(
    noun: str, name: str, rename: Callable[..., None], delete: Callable[..., None]
) -> None:
    if is_read_only():
        return
    if st.button("Rename", key=f"rename-{noun}-{name}"):
        frame.ask_name(name, partial(rename, name=name))
    if st.button("Delete", key=f"delete-{noun}-{name}"):
        question = f"Delete the {noun} '{name}'? Finished runs keep all that they show."
        frame.confirm_deletion(question, partial(delete, name=name))


if __name__ == "__main__":
    frame.serve(draw)
