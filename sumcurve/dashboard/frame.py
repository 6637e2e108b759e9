"""What every page has: the store, the style sheet, and mistakes shown as messages.

Streamlit reads Markdown in labels and messages, so users' text goes only through `show`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

import streamlit as st

from store.connection import Database
from sumcurve import sharing
from sumcurve.corpora.options import for_page
from sumcurve.dashboard.controls import CONTROLS
from sumcurve.dashboard.url_state import View
from sumcurve.errors import MENDABLE, explain
from sumcurve.home import Home
from sumcurve.library.runs import start_first_run
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, tag

P = ParamSpec("P")
NO_LABEL: dict[str, Any] = {"label_visibility": "collapsed"}
_HAS_DIALOG = "has-dialog"
_PAGE_RULES = Html(Path(__file__).with_name("page.css").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Page:
    home: Home
    db: Database
    view: View


def serve(name: str, draw: Callable[[Page], None]) -> None:
    st.html(markup.stylesheet() + tag("style", _PAGE_RULES))
    with (messages := st.container()):
        for message in st.session_state.pop("messages", []):
            show(message)
    st.session_state[_HAS_DIALOG] = False
    home, view = Home.current(), View(name)
    address, allowed = st.get_option("server.address"), st.get_option("server.allowedHosts")
    if sharing.is_unknown_visit(address, _host(), allowed):
        notify("This dashboard answers only as localhost. See 'Sharing' in its manual.", "error")
        return
    with explained(), home.open() as db:
        if not is_read_only():
            with explained():
                start_first_run(home, db)
        draw(Page(home, db, view))
        if view.warning:
            with messages:
                notify(view.warning, "warning")
        view.publish()


def is_read_only() -> bool:
    return sharing.is_read_only(st.get_option("server.address"), _host())


def _host() -> str:
    return st.context.headers.get("Host", "localhost")


def show(*parts: object) -> None:
    if html := markup.join(parts):
        st.html(str(html))


def heading(*text: object) -> None:
    show(markup.heading(*text))


def notify(text: object, kind: str = "info") -> None:
    show(_notice(text, kind))


def notify_next(text: object, kind: str = "success") -> None:
    """Shown at the top after the coming rerun."""
    st.session_state.setdefault("messages", []).append(_notice(text, kind))


def _notice(text: object, kind: str) -> Html:
    return markup.notice(for_page(text, CONTROLS) if type(text) is str else text, kind)


@contextmanager
def explained() -> Iterator[None]:
    with sharing.hiding_paths(is_read_only()):
        try:
            yield
        except MENDABLE as error:
            notify(explain(error), "error")


def dialog(title: str) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """A dialog that `refresh` will not close while someone types in it."""

    def decorate(draw: Callable[P, None]) -> Callable[P, None]:
        @st.dialog(title, width="medium", on_dismiss="rerun")
        @wraps(draw)
        def held_open(*arguments: P.args, **keywords: P.kwargs) -> None:
            st.session_state[_HAS_DIALOG] = True
            draw(*arguments, **keywords)

        return held_open

    return decorate


def refresh() -> None:
    """Redraw the page, from a timer."""
    if not st.session_state.get(_HAS_DIALOG):
        st.rerun()


@dialog("Rename")
def ask_name(name: str, rename: Callable[[Home, str], object]) -> None:
    with st.form("rename", border=False):
        typed = st.text_input("New name", name).strip()
        is_saved = st.form_submit_button("Save", type="primary")
    if is_saved:
        with explained():
            if typed != name:
                rename(Home.current(), typed)
            st.rerun()


@dialog("Are you sure?")
def confirm_deletion(question: str, delete: Callable[[Home, Database], object]) -> None:
    show(tag("p.sc-text", question))
    with st.container(horizontal=True):
        is_sure, is_kept = st.button("Yes, delete", type="primary"), st.button("Keep it")
    if is_kept:
        st.rerun()
    if is_sure:
        with explained(), (home := Home.current()).open() as db:
            delete(home, db)
            st.rerun()
