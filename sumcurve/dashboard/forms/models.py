"""Training and downloading, with the progress of what is under way."""

from dataclasses import asdict, replace
from pathlib import Path

import streamlit as st

from sumcurve.corpora.account import Account
from sumcurve.corpora.download import DOWNLOADS
from sumcurve.corpora.keyphrases import keyphrase_account
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import open_pairs
from sumcurve.dashboard.forms import files
from sumcurve.dashboard.forms.corpus import choose_columns, reading_options
from sumcurve.dashboard.frame import Page, explained, notify, refresh, show
from sumcurve.home import Home
from sumcurve.library import chores
from sumcurve.library.corpora import corpus_names
from sumcurve.library.models import BACKGROUND, EXTRACTOR, model_names, new_model_folder
from sumcurve.reports import markup
from sumcurve.reports.markup import tag
from summarizers.errors import InputError

_KINDS = {
    BACKGROUND: "A background, from documents with summaries",
    EXTRACTOR: "A key-phrase extractor, from texts with their phrases",
}


def training_form(page: Page) -> None:
    kind = st.radio("What to train", list(_KINDS), format_func=_KINDS.__getitem__, horizontal=True)
    stored = corpus_names(page.db) if kind == BACKGROUND else []
    chosen = files.choose_files("train", "Upload the data", stored)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if kind == BACKGROUND:
            options = reading_options()
        else:
            options = ReadOptions(
                language=files.choose_language(), encoding=files.choose_encoding()
            )
    with st.container():
        if chosen and not chosen.stored:
            options = _columns(kind, chosen, options)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("The model's name").strip()
        is_started = st.button("Start training", type="primary")
    if not is_started:
        return
    with explained():
        new_model_folder(page.home, name)
        if not chosen:
            raise InputError("Upload the data, or say where it is.")
        folder = chores.new_chore_folder(page.home)
        source = chosen.stored or str(chosen.saved_in(folder / chores.UPLOADS))
        chores.start_chore(
            page.home, chores.Chore(str(folder), kind, name, source, asdict(options))
        )
        files.forget_files("train")
        st.rerun()


def _columns(kind: str, chosen: files.Files, options: ReadOptions) -> ReadOptions:
    """Only the first rows are read here."""
    read = _pairs_account if kind == BACKGROUND else keyphrase_account
    pickers = files.ColumnPickers(chosen, files.read_files(chosen, read, options))
    if kind == BACKGROUND:
        options = choose_columns(pickers, options, with_ids=False)
    elif pickers.columns:
        with st.container(horizontal=True):
            text, phrases = (
                pickers.one("--document-column", "documents"),
                pickers.one("--phrase-column", "key phrases"),
            )
        options = replace(
            options, document_column=text or None, reference_columns=(phrases,) if phrases else ()
        )
    if isinstance(account := files.read_files(chosen, read, options), files.Fault):
        notify(account.message, "warning")
    else:
        files.show_account(account)
    return options


def _pairs_account(path: Path, options: ReadOptions) -> Account:
    pairs = open_pairs(path, options)
    next(pairs.texts, None)
    return pairs.account


def download_form(page: Page) -> None:
    busy = {chore.name for chore in chores.list_chores(page.home) if chore.state == chores.WORKING}
    for name, download in DOWNLOADS.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            about = f" · {download.description}; {download.size}. It becomes a {download.role}. "
            terms = markup.caption(download.terms, f" Credit: {download.credit}.")
            show(tag("p.sc-text", tag("b", name), about, tag("b", download.caution)), terms)
            if st.button("Download", key=f"download-{name}", disabled=name in busy):
                folder = str(chores.new_chore_folder(page.home))
                chores.start_chore(page.home, chores.Chore(folder, chores.DOWNLOAD, name, "", {}))
                st.rerun()


def show_chores(page: Page) -> None:
    """A success is said once, and only while what it made is there. A failure waits to be read."""
    for chore in chores.list_chores(page.home):
        if chore.state == chores.WORKING:
            _follow(chore.folder)
        elif chore.state == chores.DONE:
            if chore.name in (*model_names(page.home), *corpus_names(page.db)):
                notify(f"{chore.name}: {chore.message}", "success")
            chores.dismiss(chore)
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                notify(f"{chore.name}: {chore.message}", "error")
                st.button(
                    "Dismiss", key=f"dismiss-{chore.folder}", on_click=chores.dismiss, args=(chore,)
                )


@st.fragment(run_every=1)
def _follow(folder: str) -> None:
    chore = next(
        (chore for chore in chores.list_chores(Home.current()) if chore.folder == folder), None
    )
    if chore and chore.state == chores.WORKING:
        st.progress(min(1.0, chore.share or 0.0))
        show(markup.caption(f"{chore.name}: {chore.message}"))
    else:
        refresh()
