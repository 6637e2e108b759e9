"""The pages, and moving between them."""

from functools import cache
from pathlib import Path
from typing import NoReturn

import streamlit as st
from threadpoolctl import threadpool_limits

from sumcurve.pages import registry
from sumcurve.pages.query import Link

PAGES = (*registry.PAGES, "runs", "data")
_FOLDER = Path(__file__).parent
_SCRIPT = (_FOLDER / "frame.js").read_text(encoding="utf-8")


def navigate() -> None:
    _limit_threads()
    st.set_page_config(page_title="sumcurve", layout="wide")
    pages = {name: st.Page(page_file(name), title=name.capitalize()) for name in PAGES}
    page = st.navigation(list(pages.values()), position="top")
    script = st.components.v2.component("frame", js=_SCRIPT)
    if address := script(key="frame", on_link_change=lambda: None).link:
        link = Link.parse(address)
        if link.page == page.title.lower():
            # Switching to the same page would scroll it to its top.
            st.query_params.from_dict(link.parameters)
        elif link.page in pages:
            go(link)
    page.run()


def go(link: Link) -> NoReturn:
    st.switch_page(page_file(link.page), query_params=link.parameters)


def page_file(name: str) -> Path:
    return _FOLDER / f"{name}.py"


@cache
def _limit_threads() -> None:
    """On products this small, BLAS's threads only wait for the cores that the browser is using."""
    threadpool_limits(1, "blas")
