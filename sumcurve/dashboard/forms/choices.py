"""Lists of systems, noises, metrics and variants, which also take a spec that is typed."""

from collections.abc import Callable, Sequence
from contextlib import closing

import streamlit as st

from store.connection import Database
from sumcurve.backends.component import Workspace
from sumcurve.backends.prompts import read_request
from sumcurve.dashboard.frame import explained
from sumcurve.dashboard.labels import LABELS
from sumcurve.home import Home
from sumcurve.library.corpora import corpus_names
from sumcurve.library.planning.prompts import keep_prompt
from sumcurve.metrics.registry import listed_metrics
from sumcurve.noise.registry import NOISES, ORIGINAL, find_noise
from sumcurve.systems.registry import installed_systems
from sumcurve.systems.trained import NOISE, list_models
from summarizers.errors import InputError
from summarizers.registry import SYSTEMS
from summarizers.spec import Spec

LLM, _LOCAL, _JUDGE, _FUNCTION = "llm", "hf", "judge", "function"
_SYSTEM_KINDS = {
    LLM: "A language model at an endpoint",
    _LOCAL: "A local model",
    _FUNCTION: "A Python function",
}
_METRIC_KINDS = {_JUDGE: "A language model as judge", _FUNCTION: "A Python function"}
_ENDPOINT_HELP = (
    "As the endpoint names it. The address and key come from OPENAI_BASE_URL and OPENAI_API_KEY, "
    "where the dashboard was started."
)
_PROMPT_HINT = (
    "Optional. Paste text, a list of messages or a whole request body. {documents} stands for "
    "the input, {words} for the budget, and {name} for any field of the topic."
)


def choose_systems(home: Home, key: str, default: Sequence[str] = ()) -> list[str]:
    help = "Or type a spec, such as `lexrank:threshold=0.1,0.2`."
    key = f"systems-{key}"
    st.session_state.setdefault(key, list(default))
    with _beside_own(home, key, "Add your own", _SYSTEM_KINDS):
        return _specs("Systems", key, [*SYSTEMS, *installed_systems()], default, help)


def choose_metrics(home: Home, key: str, default: Sequence[str] = ()) -> list[str]:
    help = "Beside ROUGE and the quick ones that every run gets. Or type a spec."
    key, offered = f"metrics-{key}", [name for name in listed_metrics() if name != _JUDGE]
    st.session_state.setdefault(key, list(default))
    with _beside_own(home, key, "Add a judge or your own", _METRIC_KINDS):
        return _specs("More metrics", key, offered, default, help)


def choose_noises(home: Home, key: str, default: Sequence[str] = ()) -> list[str]:
    help = "The numbers are its levels. Or type your own, such as `word-errors=0.05,0.3`."
    fitted = [model.name for model in list_models(home) if model.kind == NOISE]
    offered = [_with_usual_levels(name) for name in (*fitted, *NOISES)]
    return _specs(LABELS["--noise"], f"noises-{key}", offered, noises_as_listed(default), help)


def noises_as_listed(noises: Sequence[str]) -> list[str]:
    return [_with_usual_levels(n) if n in NOISES else n for n in noises if n != ORIGINAL]


def choose_variants(db: Database, key: str, default: Sequence[str] = ()) -> list[str]:
    help = "The same topics as a recogniser or a scanner gave them. Or type `LABEL=CORPUS`."
    offered = {f"{n.replace(':', ' ').replace('=', ' ')}={n}": n for n in corpus_names(db)}
    label, key = "Other versions of the corpus", f"variants-{key}"
    return _specs(label, key, [*offered], default, help, lambda spec: offered.get(spec, spec))


def _with_usual_levels(noise: str) -> str:
    return f"{noise}={','.join(f'{level:g}' for level in find_noise(noise).default_levels)}"


def _specs(
    label: str,
    key: str,
    offered: list[str],
    default: Sequence[str],
    help: str,
    shown_as: Callable[[str], str] = str,
) -> list[str]:
    held = st.session_state.setdefault(key, list(default))
    options = list(dict.fromkeys([*offered, *default, *held]))
    return st.multiselect(
        label, options, format_func=shown_as, key=key, accept_new_options=True, help=help,
        placeholder="None", wrap=True,
    )  # fmt: skip


def _beside_own(
    home: Home, key: str, label: str, kinds: dict[str, str]
) -> st.delta_generator.DeltaGenerator:
    """Draws the button that adds to the list `key`, and returns the place for that list.

    A widget's value can be changed only before it is drawn, so the button comes first.
    """
    with st.container(horizontal=True, vertical_alignment="bottom"):
        place = st.container()
        with st.popover(label, icon=":material/add:"), explained():
            if spec := _own_spec(home, key, kinds):
                st.session_state[key] = list(dict.fromkeys([*st.session_state[key], spec.typed]))
    return place


def _own_spec(home: Home, key: str, kinds: dict[str, str]) -> Spec | None:
    """None until Add is pressed."""

    def text(label: str, name: str, example: str = "", help: str | None = None) -> str:
        return st.text_input(label, key=f"{key}-{name}", placeholder=example, help=help).strip()

    kind = st.radio("Kind", list(kinds), 0, kinds.__getitem__, f"{key}-kind", horizontal=True)
    is_paid = kind in (LLM, _JUDGE)
    with st.container(horizontal=True, width=640):
        name = text("Its name in the results", "name", "v2")
        if kind == _FUNCTION:
            what = text("Function", "what", "module:function")
        elif is_paid:
            what = text("Model", "what", help=_ENDPOINT_HELP)
        else:
            what = text("Model", "what", "facebook/bart-large-cnn")
    prompt, settings = "", {}
    if kind != _FUNCTION:
        label, hint = ("Rubric", "Optional.") if kind == _JUDGE else ("Prompt", _PROMPT_HINT)
        prompt = st.text_area(label, key=f"{key}-text", placeholder=hint).strip()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for side in ("in", "out") if is_paid else ():
            label = f"Dollars for a million {side}put tokens"
            settings[f"price_{side}"] = text(label, f"price-{side}", "The list price")
        if not st.button("Add", key=f"{key}-add", type="primary"):
            return None
    if prompt:
        file = settings["rubric" if kind == _JUDGE else "prompt"] = keep_prompt(home, prompt).name
        what = what if kind == _JUDGE else _model_of(home, file, what)
    if not what:
        raise InputError("Name the model or the function to add.")
    if kind == _FUNCTION:
        return Spec(what, alias=name)
    given = {setting: value for setting, value in settings.items() if value}
    # Without a name, the prompt's file and the prices would show in the results.
    return Spec(kind, {"model": what, **given}, name or (what.replace(":", " ") if given else ""))


def _model_of(home: Home, prompt_file: str, typed: str) -> str:
    """The one that was typed, or else the request body's. A broken request is refused here."""
    with closing(Workspace(home)) as workspace:
        options = read_request(workspace, prompt_file).options or {}
    return typed or str(options.get("model") or "")
