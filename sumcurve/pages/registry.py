"""The pages that are made of blocks, and how a link or a pin becomes its view."""

from importlib import import_module
from typing import Any, Protocol, cast

from sumcurve.library.library import Library
from sumcurve.pages.blocks import Block, Notice
from sumcurve.pages.query import Link, PageQuery
from sumcurve.pages.selection import NoRuns
from sumcurve.pages.view import View
from summarizers.errors import InputError

PAGES = ("overview", "compare", "topic", "diagnostics", "votes", "notes")


class Page(Protocol):
    """A module of this package."""

    Query: type[PageQuery]

    def build(self, library: Library, query: Any) -> View[Any]: ...


def page_named(name: str) -> Page:
    if name not in PAGES:
        raise InputError(f"There is no page '{name}'.")
    return cast(Page, import_module(f"sumcurve.pages.{name}"))


def view_of(library: Library, link: Link) -> View[Any]:
    page = page_named(link.page)
    query, wrong = page.Query.parse(link.parameters)
    if wrong:
        raise InputError(f"Its {' and '.join(wrong)} cannot be read.")
    return page.build(library, query)


def pinned_blocks(library: Library, link: Link) -> list[Block]:
    """A pinned view, drawn again. It never shows something else under the note's words."""
    try:
        view = view_of(library, link)
    except NoRuns:
        return [Notice("A run that this view showed is not here.", "warning")]
    except InputError as error:
        return [Notice(f"This view cannot be drawn again. {error}", "warning")]
    if replaced := [each.noun for each in view.missing if each.is_replaced]:
        return [Notice(f"A {replaced[0]} that this view showed is not here.", "warning")]
    notices = [
        Notice(f"A {noun} that this view showed is not here. The rest is shown.", "warning")
        for noun in dict.fromkeys(each.noun for each in view.missing)
    ]
    return [*notices, *view.blocks]
