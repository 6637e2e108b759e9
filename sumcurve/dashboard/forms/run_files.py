"""Runs as files: a config to start one from, and a bundle that holds one."""

import io
import tempfile
from pathlib import Path

import streamlit as st

from store.records import Run
from sumcurve.dashboard import frame
from sumcurve.dashboard.downloads import download
from sumcurve.dashboard.forms import files
from sumcurve.dashboard.forms.new_run import start_from
from sumcurve.dashboard.frame import explained, notify, notify_next, show
from sumcurve.home import Home
from sumcurve.library.bundles import bundle_warnings, load_bundle, write_bundle
from sumcurve.library.library import Library
from sumcurve.library.planning.config import read_config
from sumcurve.pages.blocks import Paragraph
from sumcurve.pages.selection import run_label


@frame.dialog("Start from a config")
def config_dialog() -> None:
    if not (chosen := files.choose_files("config", "A TOML file")):
        return
    if isinstance(read := files.read_files(chosen, read_config, {}), files.Fault):
        return notify(read.message, "error")
    options, warnings = read
    if chosen.uploads:
        # An upload has no folder, so its files are looked for where the dashboard was started.
        options = options.replaced(folders={})
    start_from(options, chosen.names[0], warnings)
    files.forget_files("config")
    st.rerun()


@frame.dialog("Load a bundle")
def load_bundle_dialog() -> None:
    chosen = files.choose_files("bundle", "A run that was exported as a bundle")
    if not st.button("Load", type="primary", disabled=not chosen) or not chosen:
        return
    bundles = [files.Files([upload]) for upload in chosen.uploads] or [chosen]
    with explained(), Home.current().open() as db:
        for bundle in bundles:
            with tempfile.TemporaryDirectory() as folder:
                run, is_new, _ = load_bundle(db, bundle.saved_in(Path(folder)), bundle.names[0])
            outcome = "Loaded as" if is_new else "It was here already, as"
            notify_next(f"{outcome} run {run_label(run)}.")
        files.forget_files("bundle")
        st.rerun()


@frame.dialog("Save as a bundle")
def save_bundle_dialog(run: Run) -> None:
    show(Paragraph("A bundle holds the run with its texts, votes, decisions and notes."))
    for warning in bundle_warnings(run):
        notify(warning, "warning")
    with_prompts = st.toggle("Include the prompts and rubrics")

    def bundle(library: Library) -> bytes:
        write_bundle(file := io.BytesIO(), library.db, library.study(run.id).run, with_prompts)
        return file.getvalue()

    download("Download", bundle, f"run-{run.id}.sumcurve", "application/gzip", type="primary")
