"""Runs that come as files: a config to start one from, and a bundle that holds one."""

import tempfile
from dataclasses import fields
from pathlib import Path

import streamlit as st

from sumcurve.dashboard import frame
from sumcurve.dashboard.forms import files
from sumcurve.dashboard.forms.new_run import start_from
from sumcurve.dashboard.frame import explained, notify, notify_next
from sumcurve.dashboard.run_choice import run_label
from sumcurve.home import Home
from sumcurve.library.bundles import load_bundle
from sumcurve.library.planning.config import read_config
from sumcurve.library.planning.request import Request


@frame.dialog("Start from a config")
def config_dialog() -> None:
    if not (chosen := files.choose_files("config", "A TOML file")):
        return
    if isinstance(read := files.read_files(chosen, read_config, {}), files.Fault):
        return notify(read.message, "error")
    options, warnings = read
    for warning in warnings:
        notify_next(warning, "warning")
    # An upload has no folder, so its files are looked for where the dashboard was started.
    known = {field.name for field in fields(Request)} - ({"folders"} if chosen.uploads else set())
    start_from(Request(**{key: v for key, v in options.items() if key in known}), chosen.names[0])
    files.forget_files("config")
    st.rerun()


@frame.dialog("Load a bundle")
def bundle_dialog() -> None:
    chosen = files.choose_files("bundle", "A run that was exported as a bundle")
    if not st.button("Load", type="primary", disabled=not chosen) or not chosen:
        return
    with explained(), Home.current().open() as db, tempfile.TemporaryDirectory() as folder:
        for number, upload in enumerate(chosen.uploads or [None]):
            one = files.Files([upload]) if upload else chosen
            run, is_new, _ = load_bundle(db, one.saved_in(Path(folder, str(number))), one.names[0])
            notify_next(
                f"{'Loaded as' if is_new else 'It was here already, as'} run {run_label(run)}."
            )
        files.forget_files("bundle")
        st.rerun()
