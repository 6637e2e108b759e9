"""Lists of systems, noises, metrics and variants, which also take a spec that is typed."""

from collections.abc import Sequence

import streamlit as st

from store.connection import Database
from sumcurve.dashboard.frame import explained
from sumcurve.home import Home
from sumcurve.library.corpora import corpus_names
from sumcurve.library.planning.prompts import keep_prompt
from sumcurve.metrics.registry import listed_metrics
from sumcurve.noise.registry import NOISES
from sumcurve.systems.registry import installed_systems
from summarizers.errors import InputError
from summarizers.registry import SYSTEMS
from summarizers.spec import Spec

USUAL_NOISES = {
    name: f"{name}={','.join(f'{level:g}' for level in noise.default_levels)}"
    for name, noise in NOISES.items()
}
_FUNCTION, _JUDGE = "function", "judge"
_SYSTEM_KINDS = {
    "llm": "A language model at an endpoint",
    "hf": "A local model",
    _FUNCTION: "A Python function",
}
_METRIC_KINDS = {_JUDGE: "A language model as judge", _FUNCTION: "A Python function"}
_EXAMPLES = {"hf": "facebook/bart-large-cnn", _FUNCTION: "module:function"}
_ENDPOINT_HELP = (
    "As the endpoint names it. The address and key come from OPENAI_BASE_URL and OPENAI_API_KEY, "
    "where the dashboard was started."
)


def choose_systems(home: Home, key: str, default: Sequence[str] = ()) -> list[str]:
    help = "Or type a spec, such as `lexrank:threshold=0.1,0.2`."
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = _specs(
            "Systems", f"systems-{key}", [*SYSTEMS, *installed_systems()], default, help
        )
        _own(home, f"systems-{key}", "Add your own", _SYSTEM_KINDS)
    return chosen


def choose_metrics(home: Home, key: str, default: Sequence[str] = ()) -> list[str]:
    help = "Beside ROUGE and the quick ones that every run gets. Or type a spec."
    offered = [name for name in listed_metrics() if name != _JUDGE]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = _specs("More metrics", f"metrics-{key}", offered, default, help)
        _own(home, f"metrics-{key}", "Add a judge or your own", _METRIC_KINDS)
    return chosen


def choose_noises(key: str, default: Sequence[str] = ()) -> list[str]:
    help = "Or type your own levels, such as `word-errors=0.05,0.3`, or `module:function=1,2`."
    usual = [USUAL_NOISES.get(noise, noise) for noise in default if noise != "none"]
    return _specs("Noise", f"noises-{key}", list(USUAL_NOISES.values()), usual, help)


def choose_variants(db: Database, key: str, default: Sequence[str] = ()) -> list[str]:
    help = "The same topics as a recogniser or a scanner gave them. Or type `LABEL=CORPUS`."
    offered = [f"{name.replace(':', ' ').replace('=', ' ')}={name}" for name in corpus_names(db)]
    return _specs("Other versions of the corpus", f"variants-{key}", offered, default, help)


def _specs(
    label: str, key: str, offered: list[str], default: Sequence[str], help: str
) -> list[str]:
    held = st.session_state.setdefault(key, list(default))
    options = list(dict.fromkeys([*offered, *default, *held]))
    return st.multiselect(label, options, key=key, accept_new_options=True, help=help, wrap=True)


def _own(home: Home, key: str, label: str, kinds: dict[str, str]) -> None:
    with st.popover(label, icon=":material/add:"):
        kind = st.radio("Kind", list(kinds), format_func=kinds.__getitem__, key=f"{key}-kind")
        st.text_input("Its name in the results", key=f"{key}-name", placeholder="v2", width=520)
        st.text_input(
            "Function" if kind == _FUNCTION else "Model", key=f"{key}-what",
            placeholder=_EXAMPLES.get(kind), help=None if kind in _EXAMPLES else _ENDPOINT_HELP,
        )  # fmt: skip
        if kind != _FUNCTION:
            hint = "" if kind == _JUDGE else " It holds {documents} and may hold {words}."
            title, note = "Rubric" if kind == _JUDGE else "Prompt", f"Optional.{hint}"
            st.text_area(title, key=f"{key}-text", placeholder=note)
        st.button("Add", key=f"{key}-add", type="primary", on_click=_add, args=(home, key, kind))


def _add(home: Home, key: str, kind: str) -> None:
    name, what, text = (
        st.session_state.get(f"{key}-{n}", "").strip() for n in ("name", "what", "text")
    )
    with explained():
        if not what:
            raise InputError("Name the model or the function to add.")
        spec = Spec(what, alias=name)
        if kind != _FUNCTION:
            file = (
                {"rubric" if kind == _JUDGE else "prompt": keep_prompt(home, text).name}
                if text
                else {}
            )
            # A name keeps the prompt's file out of the results.
            spec = Spec(
                kind, {"model": what, **file}, name or (what.replace(":", " ") if file else "")
            )
        st.session_state[key] = list(dict.fromkeys([*st.session_state[key], spec.typed]))
