"""Training and downloading, with the progress of what is under way."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import streamlit as st

from sumcurve.corpora.account import Account
from sumcurve.corpora.download import DOWNLOADS
from sumcurve.corpora.keyphrases import keyphrase_account
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import open_pairs, read_corpus
from sumcurve.dashboard.forms import files
from sumcurve.dashboard.forms.corpus import choose_texts, reading_options
from sumcurve.dashboard.frame import explained, notify, refresh, show
from sumcurve.home import Home
from sumcurve.library import jobs
from sumcurve.library.corpora import corpus_names
from sumcurve.library.library import Library
from sumcurve.library.models import new_model_folder
from sumcurve.pages.blocks import Caption, Code, Paragraph, Span, Tone
from sumcurve.systems.trained import BACKGROUND, EXTRACTOR, NOISE, list_models, model_names
from summarizers.errors import InputError

NOISE_CAUTION = (
    "A fitted noise holds words of your texts, and writes them into other corpora. Share it, and "
    "runs that use it, only with those who may read those texts."
)
_KINDS = {
    BACKGROUND: "A background, from documents with summaries",
    EXTRACTOR: "A key-phrase extractor, from texts with their phrases",
    NOISE: "A noise, from clean and noisy versions of the same texts",
}
Sources = dict[str, files.Files | None]
"""By the name of the training function's parameter."""


def training_form(library: Library) -> None:
    kind = st.radio("What to train", list(_KINDS), format_func=_KINDS.__getitem__, horizontal=True)
    choose = {BACKGROUND: _background_data, EXTRACTOR: _extractor_data, NOISE: _noise_data}[kind]
    sources, options = choose(corpus_names(library.db))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("The model's name").strip()
        is_started = st.button("Start training", type="primary")
    if is_started:
        with explained():
            _start_training(library.home, kind, name, sources, options)
            files.forget_files("train", "clean", "noisy")
            st.rerun()


def _background_data(stored: list[str]) -> tuple[Sources, ReadOptions]:
    chosen, options = files.choose_files("train", "Upload the data", stored), reading_options()
    with st.container():
        if chosen and not chosen.stored:
            pickers = files.ColumnPickers(chosen, _pairs_account, options)
            if pickers.columns:
                with st.container(horizontal=True):
                    options = choose_texts(pickers, options)
            files.show_account(files.read_files(chosen, _pairs_account, options))
    return {"source": chosen}, options


def _extractor_data(stored: list[str]) -> tuple[Sources, ReadOptions]:
    chosen, options = files.choose_files("train", "Upload the data"), _language_and_encoding()
    with st.container():
        if chosen:
            pickers = files.ColumnPickers(chosen, keyphrase_account, options)
            with st.container(horizontal=True):
                text = pickers.one("--document-column", "documents") or None
                phrases = pickers.one("--phrase-column", "key phrases")
            columns = (phrases,) if phrases else ()
            options = replace(options, document_column=text, reference_columns=columns)
            files.show_account(files.read_files(chosen, keyphrase_account, options))
    return {"source": chosen}, options


def _noise_data(stored: list[str]) -> tuple[Sources, ReadOptions]:
    show(Caption(f"About ten texts are enough. They are paired by their ids. {NOISE_CAUTION}"))
    clean = files.choose_files("clean", "The clean texts", stored)
    noisy = files.choose_files("noisy", "The same texts from your recogniser or scanner", stored)
    options = _language_and_encoding()
    with st.container():
        if unread := next((each for each in (noisy, clean) if each and not each.stored), None):
            pickers = files.ColumnPickers(unread, read_corpus, replace(options, no_references=True))
            if pickers.columns:
                with st.container(horizontal=True):
                    text = pickers.one("--document-column", "documents") or None
                    ids = pickers.one("--id-column", "ids", "The rows are numbered")
                options = replace(options, document_column=text, id_column=ids)
    return {"clean": clean, "noisy": noisy}, options


def _language_and_encoding() -> ReadOptions:
    with st.container(horizontal=True):
        return ReadOptions(language=files.choose_language(), encoding=files.choose_encoding())


def _pairs_account(path: Path, options: ReadOptions) -> Account:
    """From the first rows alone."""
    pairs = open_pairs(path, options)
    next(pairs.texts, None)
    return pairs.account


def _start_training(
    home: Home, kind: str, name: str, sources: Sources, options: ReadOptions
) -> None:
    from sumcurve.library.training import train_background, train_keyphrases, train_noise

    new_model_folder(home, name)
    if not all(sources.values()):
        raise InputError("Upload the data, or say where it is.")
    folder = jobs.new_job_folder(home)
    paths = {
        role: chosen.stored or str(chosen.saved_in(folder / jobs.UPLOADS / role))
        for role, chosen in sources.items()
        if chosen
    }
    train: dict[str, Callable[..., object]]
    train = {BACKGROUND: train_background, EXTRACTOR: train_keyphrases, NOISE: train_noise}
    jobs.start_job(home, train[kind], name, folder=folder, name=name, options=options, **paths)


def download_form(library: Library) -> None:
    busy = {job.name for job in jobs.list_jobs(library.home) if job.state == jobs.WORKING}
    for name, download in DOWNLOADS.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            about = f" · {download.description}; {download.size}. It becomes a {download.role}. "
            show(
                Paragraph([Span(name, Tone.STRONG), about, Span(download.caution, Tone.STRONG)]),
                Caption(f"{download.terms} Credit: {download.credit}."),
            )
            if st.button("Download", key=f"download-{name}", disabled=name in busy):
                from sumcurve.library.training import install_download

                jobs.start_job(library.home, install_download, name, download=download)
                st.rerun()


def show_jobs(library: Library) -> None:
    """A success is said once, and only while what it made is there. A failure waits to be read."""
    for job in jobs.list_jobs(library.home):
        if job.state == jobs.WORKING:
            _follow(job.folder)
        elif job.state == jobs.DONE:
            if job.name in (*model_names(library.home), *corpus_names(library.db)):
                _show_success(library.home, job)
            jobs.dismiss(job)
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                notify(f"{job.name}: {job.message}", "error")
                key = f"dismiss-{job.folder}"
                st.button("Dismiss", key=key, on_click=jobs.dismiss, args=(job,))


def _show_success(home: Home, job: jobs.Job) -> None:
    """A fitted noise's check has a line for each metric, which a notice would run together."""
    check = next((m.facts.get("check", "") for m in list_models(home) if m.name == job.name), "")
    notify(f"{job.name}: {job.message.replace(check, '')}", "success")
    if check:
        show(Code(check))


@st.fragment(run_every=1)
def _follow(folder: str) -> None:
    job = next((job for job in jobs.list_jobs(Home.current()) if job.folder == folder), None)
    if job and job.state == jobs.WORKING:
        st.progress(min(1.0, job.share or 0.0))
        show(Caption(f"{job.name}: {job.message}"))
    else:
        refresh()
