"""The pages, and moving between them."""

import gc
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st
from threadpoolctl import threadpool_limits

from sumcurve.dashboard.url_state import url_parameters, written

PAGES = (
    "overview",
    "compare",
    "side_by_side",
    "topic",
    "diagnostics",
    "agreement",
    "runs",
    "data",
    "notes",
)
_FOLDER = Path(__file__).parent
_HISTORY = (_FOLDER / "history.js").read_text(encoding="utf-8")


def navigate() -> None:
    _tune(len(sys.modules))
    st.set_page_config(page_title="sumcurve", layout="wide")
    pages = [st.Page(page_file(name), title=name.replace("_", " ").capitalize()) for name in PAGES]
    page = st.navigation(pages, position="top")
    hidden = "<style>.stElementContainer:has(.sc-history) { display: none; }</style>"
    script = f"<div class='sc-history'><script>{_HISTORY}</script>{hidden}</div>"
    st.html(script, unsafe_allow_javascript=True)
    page.run()


@cache
def _tune(modules: int) -> None:
    """Again whenever more modules have been imported."""
    # Streamlit collects garbage after each click, and would go through every module for it.
    gc.collect()
    gc.freeze()
    # On products this small, BLAS's threads only wait for the cores that the browser is using.
    threadpool_limits(1, "blas")


def page_file(name: str) -> Path:
    return _FOLDER / f"{name}.py"


def go(page: str, view: Mapping[str, Any]) -> NoReturn:
    """A click on a slice's chart leads to that slice's topics."""
    parameters = {name: values for name, values in url_parameters().items() if name == "where"}
    parameters |= {name: written(value) for name, value in view.items()}
    st.switch_page(page_file(page), query_params=parameters)
