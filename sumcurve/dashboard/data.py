"""Corpora and trained models."""

from functools import partial

import streamlit as st

from sumcurve.analysis.figures import counted
from sumcurve.corpora import builtin
from sumcurve.dashboard import frame
from sumcurve.dashboard.forms.corpus import corpus_form
from sumcurve.dashboard.forms.models import download_form, show_chores, training_form
from sumcurve.dashboard.frame import Page, explained, heading, is_read_only, notify, show
from sumcurve.library.backup import back_up
from sumcurve.library.corpora import all_corpora, delete_corpus, rename_corpus
from sumcurve.library.models import BACKGROUND, EXTRACTOR, delete_model, list_models, rename_model
from sumcurve.reports import markup
from sumcurve.reports.markup import tag

_SECTIONS = {"stored": "Stored", "add": "Add a corpus", "train": "Train", "download": "Download"}
_RENAME, _DELETE = "Rename", "Delete"
_KINDS = {BACKGROUND: "Background", EXTRACTOR: "Key-phrase extractor"}


def draw(page: Page) -> None:
    if is_read_only():
        notify("This dashboard is read-only, so data cannot be added or deleted here.")
        _stored(page)
        return
    section = page.view.one(
        st.segmented_control, "Section", "section", list(_SECTIONS),
        format_func=_SECTIONS.get, required=True, label_visibility="collapsed",
    )  # fmt: skip
    with st.container():
        show_chores(page)
    forms = {"add": corpus_form, "train": training_form, "download": download_form}
    forms.get(section, _stored)(page)


def _stored(page: Page) -> None:
    heading("Corpora")
    for corpus in all_corpora(page.db):
        name = corpus.name or ""
        about = [
            counted(corpus.topics, "topic"),
            counted(corpus.documents, "document"),
            counted(corpus.sentences, "sentence"),
            counted(corpus.references, "reference"),
            ", ".join(corpus.languages),
            f"budget of {corpus.words} words",
        ]
        action = _row(
            f"corpus-{corpus.id}", name, " · ".join(about), corpus.credit, name != builtin.NAME
        )
        if action == _RENAME:
            frame.ask_name(name, partial(rename_corpus, name=name))
        elif action == _DELETE:
            question = f"Delete the corpus '{name}'? Runs that used it keep all that they show."
            frame.confirm_deletion(question, partial(delete_corpus, name=name))
    heading("Trained models")
    models = list_models(page.home)
    if not models:
        show(markup.caption("None yet. Without one, CPSum learns from a corpus's other topics."))
    for model in models:
        about = [_KINDS.get(model.kind, "Unusable"), model.description]
        action = _row(f"model-{model.name}", model.name, " · ".join(about), "", True)
        if action == _RENAME:
            frame.ask_name(model.name, partial(rename_model, name=model.name))
        elif action == _DELETE:
            question = f"Delete the model '{model.name}'? Finished runs keep all that they show."
            frame.confirm_deletion(question, partial(delete_model, name=model.name))
    if not is_read_only() and st.button("Back up everything", help="The store and the models."):
        with explained():
            notify(f"The backup is in {back_up(page.home)}.", "success")


def _row(key: str, name: str, about: str, credit: str, is_changeable: bool) -> str | None:
    """The button that was pressed."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        show(tag("p.sc-text", tag("b", name), " · ", about), credit and markup.caption(credit))
        labels = [_RENAME, _DELETE] if is_changeable and not is_read_only() else []
        pressed = [label for label in labels if st.button(label, key=f"{label.lower()}-{key}")]
        return next(iter(pressed), None)


if __name__ == "__main__":
    frame.serve("data", draw)
