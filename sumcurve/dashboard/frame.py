"""What every page has: the library, the style sheet, and mistakes shown as messages.

Streamlit reads Markdown in labels and messages, so users' text goes only through `show`.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import ParamSpec

import streamlit as st

from store.connection import Database
from sumcurve import sharing
from sumcurve.corpora.options import for_page
from sumcurve.dashboard.labels import LABELS
from sumcurve.errors import MENDABLE, explain
from sumcurve.home import Home
from sumcurve.library.library import Library
from sumcurve.library.runs import start_first_run
from sumcurve.pages.blocks import Block, Notice, NoticeKind, Paragraph, Text
from sumcurve.render.html import HtmlWriter
from sumcurve.render.markup import Html, stylesheet, tag
from sumcurve.sharing import Access

P = ParamSpec("P")
_HAS_DIALOG, _MESSAGES = "has-dialog", "messages"
_PAGE_RULES = Html(Path(__file__).with_name("page.css").read_text(encoding="utf-8"))


def serve(draw: Callable[[Library], None]) -> None:
    st.html(stylesheet() + tag("style", _PAGE_RULES))
    with optional_area("messages"):
        show(*st.session_state.pop(_MESSAGES, []))
    st.session_state[_HAS_DIALOG] = False
    if _access() is Access.NONE:
        notify("This dashboard answers only as localhost. See 'Sharing' in its manual.", "error")
        return
    with explained(), (home := Home.current()).open() as db:
        if not is_read_only():
            with explained():
                start_first_run(home, db)
        draw(Library(home, db))


def is_read_only() -> bool:
    return _access() is not Access.WRITE


def _access() -> Access:
    options = (
        st.get_option(f"server.{n}") for n in ("address", "allowedHosts", "corsAllowedOrigins")
    )
    return sharing.access(_headers(), *options)


def _headers() -> Mapping[str, str]:
    return st.context.headers


def optional_area(name: str) -> st.delta_generator.DeltaGenerator:
    """It takes no room while empty, and what follows it is not drawn anew when it fills."""
    return st.container(key=f"optional-{name}")


def show(*blocks: Block) -> None:
    """Without charts, slots and downloads, which `drawing.draw` adds."""
    if html := HtmlWriter(is_live=True).blocks(blocks).strip():
        st.html(str(html))


def notify(text: Text, kind: NoticeKind = "info") -> None:
    show(_notice(text, kind))


def notify_next(text: Text, kind: NoticeKind = "success") -> None:
    """Shown at the top after the coming rerun."""
    st.session_state.setdefault(_MESSAGES, []).append(_notice(text, kind))


def _notice(text: Text, kind: NoticeKind) -> Notice:
    return Notice(for_page(text, LABELS) if isinstance(text, str) else text, kind)


@contextmanager
def explained() -> Iterator[None]:
    with sharing.hiding_paths(is_read_only()):
        try:
            yield
        except MENDABLE as error:
            notify(explain(error), "error")


def dialog(
    title: str, dismissible: bool = True
) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """`refresh` does not close it. One that is not `dismissible` needs a button that does."""

    def decorate(draw: Callable[P, None]) -> Callable[P, None]:
        @st.dialog(title, width="medium", dismissible=dismissible, on_dismiss="rerun")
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
    show(Paragraph(question))
    with st.container(horizontal=True):
        is_sure, is_kept = st.button("Yes, delete", type="primary"), st.button("Keep it")
    if is_kept:
        st.rerun()
    if is_sure:
        with explained(), (home := Home.current()).open() as db:
            delete(home, db)
            st.rerun()
