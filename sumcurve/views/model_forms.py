"""Training and downloading, with the progress of what is under way."""

import streamlit as st

from sumcurve.corpora.download import DOWNLOADS
from sumcurve.corpora.uploads import save_uploads
from sumcurve.home import Home
from sumcurve.library import chores
from sumcurve.library.corpora import corpus_names
from sumcurve.library.models import BACKGROUND, EXTRACTOR, new_model_folder
from sumcurve.reports import markup
from sumcurve.reports.markup import tag
from sumcurve.views.corpus_form import choose_language, typed_path
from sumcurve.views.frame import Page, explained, notify, refresh, show
from summarizers.errors import InputError

_KINDS = {
    BACKGROUND: "A background, from documents with summaries",
    EXTRACTOR: "A key-phrase extractor, from texts with their phrases",
}


def training_form(page: Page) -> None:
    kind = st.radio("What to train", list(_KINDS), format_func=_KINDS.__getitem__, horizontal=True)
    left, right = st.columns(2)
    uploads = left.file_uploader("Upload the data", accept_multiple_files=True)
    with right:
        source = st.text_input("Or a file or folder on this machine").strip()
        source = source and str(typed_path(source))
        if kind == BACKGROUND:
            stored = st.selectbox("Or a stored corpus", corpus_names(page.db), index=None)
            source = source or stored or ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("The model's name").strip()
        options = {"language": choose_language()}
        is_started = st.button("Start training", type="primary")
    if not is_started:
        return
    with explained():
        new_model_folder(page.home, name)
        folder = chores.new_chore_folder(page.home)
        if uploads:
            files = [(upload.name, upload.getvalue()) for upload in uploads]
            source = str(save_uploads(files, folder / "uploads"))
        if not source:
            raise InputError("Upload the data, or say where it is.")
        chores.start_chore(page.home, chores.Chore(str(folder), kind, name, source, options))
        st.rerun()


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


def show_jobs(home: Home) -> None:
    for chore in chores.list_chores(home):
        if chore.state == chores.WORKING:
            _follow(chore.folder)
            continue
        with st.container(horizontal=True, vertical_alignment="center"):
            notify(
                f"{chore.name}: {chore.message}",
                "success" if chore.state == chores.DONE else "error",
            )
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
