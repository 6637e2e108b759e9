"""Widgets whose value lives in the URL, so that a link restores the view in a fresh browser.

Changes wait in the session, and are written once, when the page has been drawn.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")
# These follow the user from page to page.
_STICKY = ("run", "metric", "measure", "noise")
# These belong to one list or one topic, and any other click ends them.
_FLEETING = ("page", "sentence")
_NOTHING = ""
_CHANGES = "changes"
_NOUNS = {
    "run": ("run", "other", "runs"),
    "system": ("system", "lines", "a", "b"),
    "level": ("at", "level", "sweep"),
    "metric": ("metric", "measure", "against"),
    "slice": ("where",),
    **{noun: (noun,) for noun in ("topic", "noise", "seed", "sentence", "corpus")},
}


class View:
    def __init__(self, page: str) -> None:
        self.page = page
        self.parameters: dict[str, list[str]] = {}
        """All that is shown, defaults too: what a pin keeps."""
        self.is_provisional = False
        self._following: set[str] = set()
        self._gone: list[str] = []
        if st.session_state.get("page") != page:
            st.session_state["page"], st.session_state[_CHANGES] = page, {}
        changes = st.session_state[_CHANGES]
        # Choices made for one run would hide most of another.
        linked = {} if "run" in changes else url_parameters()
        if changes:
            linked = {name: values for name, values in linked.items() if name not in _FLEETING}
        self._asked = {name: values for name, values in (linked | changes).items() if values}
        self._is_link = not changes

    def given(self, name: str) -> str | None:
        """By the URL or by a click, whether or not there is such a thing."""
        return self._asked.get(name, [None])[-1]

    def value(
        self, name: str, options: Sequence[T], default: T | None = None, follows: bool = False
    ) -> T:
        """A default that `follows` other choices stays out of the URL, or it would outlive them."""
        fallback = options[0] if default is None else default
        asked = self.given(name) or st.session_state.get(f"last-{name}")
        chosen = next((item for item in options if str(item) == asked), fallback)
        self._check(name, [str(chosen)])
        # A first page, seed or step needs no saying.
        if isinstance(options, range) and chosen == fallback:
            return chosen
        return self.keep(name, chosen, follows and chosen == fallback)

    def optional(self, name: str, options: Sequence[str]) -> str | None:
        asked = self.given(name)
        self._check(name, options)
        return self.keep(name, asked) if asked in options else None

    def keep(self, name: str, value: T, follows: bool = False) -> T:
        self.parameters[name] = written(value)
        if follows:
            self._following.add(name)
        if name in _STICKY:
            st.session_state[f"last-{name}"] = str(value)
        return value

    def one(
        self,
        widget: Callable[..., Any],
        label: str,
        name: str,
        options: Sequence[T],
        default: T | None = None,
        follows: bool = False,
        resets: Sequence[str] = (),
        **style: Any,
    ) -> T:
        current = self.value(name, options, default, follows)
        widget(label, options, **self.bound(name, current, resets), **style)
        return current

    def several(
        self,
        label: str,
        name: str,
        options: Sequence[str],
        default: Sequence[str],
        follows: bool = True,
        **style: Any,
    ) -> list[str]:
        asked = self._asked.get(name, [])
        current = [item for item in dict.fromkeys(asked) if item in options]
        if not current and asked != [_NOTHING]:
            current = list(default)
        self._check(name, options)
        self.keep(name, current, follows and current == list(default))
        st.multiselect(label, options, wrap=True, **self.bound(name, current), **style)
        return current

    def switch(self, label: str, name: str, **style: Any) -> bool:
        is_on = self.given(name) == str(True) and self.keep(name, True)
        st.toggle(label, **self.bound(name, is_on), **style)
        return is_on

    def bound(self, name: str, current: object, resets: Sequence[str] = ()) -> dict[str, Any]:
        """A widget's keywords. A change of it returns those that it `resets` to their defaults."""
        key = f"{self.page}-{name}"
        st.session_state[key] = current
        return {"key": key, "on_change": lambda: change(name, st.session_state[key], resets)}

    @property
    def warning(self) -> str | None:
        """Once the page is drawn: what its link asked for in vain."""
        nouns = [noun for noun, names in _NOUNS.items() if set(names) & set(self._gone)]
        if not nouns:
            return None
        # With its run, all else in a link may have gone.
        what = "run" if "run" in self._gone else " and a ".join(nouns)
        verb = "do" if " and " in what else "does"
        return f"A {what} in this link {verb} not exist any more, so this is not the linked view."

    def publish(self) -> None:
        """Most defaults go into the URL too: 'the latest run' would be another one tomorrow.

        Those of a run under way are provisional, since its leaders and levels are yet to come.
        """
        settled = {
            name: values
            for name, values in self.parameters.items()
            if name not in self._following
            and (not self.is_provisional or name in self._asked or name == "run")
        }
        linked = url_parameters()
        is_stale = not settled.items() <= linked.items() or self._following & linked.keys()
        # A broken link stays in the address, and its warning on the page, until the next click.
        if st.session_state[_CHANGES] or (is_stale and not self.warning):
            st.query_params.from_dict(settled)
        st.session_state[_CHANGES] = {}

    def _check(self, name: str, options: Sequence[str]) -> None:
        """After a click, it is no surprise that another choice had to give way."""
        asked = self._asked.get(name, [])
        if self._is_link and any(item and item not in options for item in asked):
            self._gone.append(name)


def change(name: str, value: object, resets: Sequence[str] = ()) -> None:
    st.session_state[_CHANGES] |= {other: [] for other in resets} | {name: written(value)}


def url_parameters() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def written(value: object) -> list[str]:
    values = value if isinstance(value, list) else [] if value is None else [value]
    return list(map(str, values)) or [_NOTHING]
