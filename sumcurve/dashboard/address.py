"""The query in the browser's address, and the controls that change it.

A control's change waits in the session. The address is written once, when the page has settled.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from sumcurve.pages.query import PageQuery
from sumcurve.pages.view import Choices, View
from sumcurve.sharing import shareable_name

Q = TypeVar("Q", bound=PageQuery)
_CHANGES, _CARRIED, _PREFERRED = "changes", "carried", "preferred"
_FROM_PAGE_TO_PAGE = ("run", "metric", "statistic", "where")
_FROM_RUN_TO_RUN = ("metric", "statistic")


@dataclass(frozen=True)
class Asked(Generic[Q]):
    query: Q
    unreadable: list[str]
    is_link: bool
    """It came whole from the address. After a click, it is no surprise that a choice gives way."""


def asked_query(kind: type[Q]) -> Asked[Q]:
    query, unreadable = kind.parse(_parameters())
    changes = _own(kind, st.session_state.pop(_CHANGES, {}))
    preferred = st.session_state.setdefault(_PREFERRED, {})
    preferred |= {name: changes[name] for name in _FROM_RUN_TO_RUN if name in changes}
    if "run" in changes:
        # Choices made for one run would hide most of another.
        return Asked(kind().replace(**_own(kind, preferred) | changes), [], is_link=False)
    if changes:
        return Asked(query.replace(**dict.fromkeys(kind.fleeting) | changes), [], is_link=False)
    if not _parameters():
        carried = _own(kind, st.session_state.get(_CARRIED, {}))
        return Asked(query.replace(**carried), [], is_link=False)
    return Asked(query, unreadable, is_link=True)


def publish(asked: PageQuery, settled: PageQuery) -> None:
    """Defaults stay out of the address, but for anchors, so that they follow the other choices."""
    said = {*asked.model_dump(exclude_defaults=True), *asked.anchors}
    link = settled.link(**{name: None for name in dict(settled) if name not in said})
    if link.parameters != _parameters():
        st.query_params.from_dict(link.parameters)
    if getattr(settled, "run", None):
        carry(**{name: value for name, value in settled if name in _FROM_PAGE_TO_PAGE})


def carry(**values: object) -> None:
    """What the next page opens with."""
    st.session_state[_CARRIED] = values


def change(**values: object) -> None:
    """Sets fields of the query for the coming rerun. None returns one to its default."""
    st.session_state[_CHANGES] = st.session_state.get(_CHANGES, {}) | values


class Controls:
    """Widgets for a query's fields. Each draws nothing if the page had no such choice to make."""

    def __init__(self, settled: View[Any] | Choices[Any]) -> None:
        self._settled = settled

    @property
    def query(self) -> Any:
        return self._settled.query

    change = staticmethod(change)

    def select(self, name: str, label: str, **style: Any) -> None:
        """`style` goes to Streamlit, but for `show_label`, and `resets`: fields that it clears."""
        if getattr(self.query, name) is None or "placeholder" in style:
            style.setdefault("index", None)
        self._choice(st.selectbox, name, label, **style)

    def segments(self, name: str, label: str, **style: Any) -> None:
        if len(self._settled.options.get(name, ())) > 1:
            self._choice(st.segmented_control, name, label, required=True, **style)

    def multiselect(self, name: str, label: str, **style: Any) -> None:
        self._choice(st.multiselect, name, label, wrap=True, **style)

    def toggle(self, name: str, label: str, resets: Sequence[str] = (), **style: Any) -> None:
        st.toggle(label, **self.bound(name, resets), **style)

    def bound(self, name: str, resets: Sequence[str] = ()) -> dict[str, Any]:
        """The keywords that tie any widget to a field."""
        key, value = f"{self.query.page_name}-{name}", getattr(self.query, name)
        st.session_state[key] = list(value) if isinstance(value, tuple) else value

        def changed() -> None:
            change(**dict.fromkeys(resets) | {name: st.session_state[key]})

        return {"key": key, "on_change": changed}

    def _choice(
        self,
        widget: Callable[..., Any],
        name: str,
        label: str,
        resets: Sequence[str] = (),
        show_label: bool = False,
        **style: Any,
    ) -> None:
        if options := self._settled.options.get(name):
            style.setdefault("label_visibility", "visible" if show_label else "collapsed")
            style.setdefault("format_func", lambda option: shareable_name(options[option]))
            widget(label, list(options), **self.bound(name, resets), **style)


def _parameters() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _own(kind: type[PageQuery], values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in kind.model_fields}
