"""The form that starts a run, from a preset, an earlier run or a config file."""

import uuid
from collections.abc import Sequence
from typing import Any, NamedTuple

import streamlit as st

from store.records import Corpus
from sumcurve.dashboard.address import Controls, change
from sumcurve.dashboard.forms import choices
from sumcurve.dashboard.forms.starting import cost_limit, start_run
from sumcurve.dashboard.frame import explained, notify, optional_area, show
from sumcurve.dashboard.labels import LABELS
from sumcurve.library.corpora import all_corpora, budget_warning, reference_words
from sumcurve.library.leakage import models_for
from sumcurve.library.library import Library
from sumcurve.library.options import MAX_BUDGET, MAX_SAMPLES, MAX_SEEDS, MAX_TIMEOUT, RunOptions
from sumcurve.library.planning.estimate import duration_label, estimate
from sumcurve.library.planning.presets import (
    PRESETS,
    apply_preset,
    preset_of,
    usual_budget,
    usual_noises,
)
from sumcurve.library.planning.proposal import propose
from sumcurve.metrics.rouge.settings import TOKEN_MODES
from sumcurve.noise.registry import ORIGINAL
from sumcurve.pages.blocks import Caption
from sumcurve.systems.trained import BACKGROUND, EXTRACTOR, list_models, model_names
from summarizers.errors import InputError
from summarizers.registry import SYSTEMS
from summarizers.spec import expand_spec

_OWN = "own"
PRESET_LABELS = {name: preset.label for name, preset in PRESETS.items()} | {
    _OWN: "Your own systems"
}
_UNITS = {"words": "Words", "sentences": "Sentences", "reference_length": "Reference length"}
_TEMPLATE, _MODELS_SHOWN, _NOISE_CLEARED = "run-template", "run-models-shown", "run-noise-cleared"


class _Template(NamedTuple):
    """What the form starts with."""

    key: str
    """Part of each widget's key, so that another template resets them."""
    options: RunOptions
    description: str
    warnings: Sequence[str] = ()


def start_from(options: RunOptions, origin: str, warnings: Sequence[str]) -> None:
    """Fills the form, for the coming rerun."""
    description = f"Filled in from {origin}."
    st.session_state[_TEMPLATE] = _Template(uuid.uuid4().hex, options, description, warnings)
    change(corpus=options.corpus)


def run_form(library: Library, controls: Controls) -> None:
    home, db = library.home, library.db
    corpus = next((each for each in all_corpora(db) if each.name == controls.query.corpus), None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        template = _choose_template(controls)
        controls.select("corpus", "Corpus", show_label=True)
        trained = _choose_models(library, corpus, template.options)
    show(Caption(template.description))
    with optional_area("template"):
        for warning in template.warnings:
            notify(warning, "warning")
    # Streamlit replaces a choice that is gone with the default, which the user has not seen.
    gone = set(st.session_state.get(_MODELS_SHOWN, ())) - {None, *model_names(home)}
    st.session_state[_MODELS_SHOWN] = list(trained.values())

    with st.expander("Change the systems, noise, metrics or budget", not template.options.preset):
        chosen = _choose_parts(library, template) | _choose_sizes(library, template, corpus)
        chosen |= _choose_scoring(template)
    with st.container(horizontal=True, vertical_alignment="center"):
        is_started = st.button("Start the run", type="primary")
        chosen |= _choose_twins(template, has_background=bool(trained["background"]))
        remark = st.container()
    with explained():
        if not corpus:
            raise InputError("The corpus that was chosen does not exist any more. Choose another.")
        if not chosen["systems"]:
            raise InputError("Choose at least one system.")
        if is_started and gone:
            raise InputError(f"The model '{gone.pop()}' does not exist any more. Choose again.")
        options = _options(template.options, chosen | trained | {"corpus": corpus.name})
        count, seconds = estimate(apply_preset(home, options, bool(corpus.references)), corpus)
        with remark:
            time = f"about {duration_label(seconds)}, and more for models or your own code"
            show(Caption(f"{count:,} summaries: {time}. What is stored is reused."))
        if is_started:
            with st.spinner("Checking the settings"):
                proposal = propose(home, db, options)
            start_run(home, db, proposal, options.max_cost)


def _options(template: RunOptions, chosen: dict[str, Any]) -> RunOptions:
    """Omits choices that equal the preset's, so that the run keeps the preset's name."""
    if not template.preset:
        return template.replaced(**chosen)
    preset = preset_of(template)
    if any(name not in SYSTEMS for name in _system_names(chosen["systems"])):
        # The papers judge by recall, by which a system that writes more would win.
        return template.replaced(**chosen, preset=None)
    if chosen["systems"] == list(preset.systems):
        chosen = chosen | {"systems": []}
    if choices.noises_as_listed(chosen["noises"]) == choices.noises_as_listed(preset.noises):
        chosen = chosen | {"noises": []}
    if all(chosen[unit] == preset.budget.get(unit) for unit in _UNITS):
        chosen = chosen | RunOptions().budget
    return template.replaced(**chosen)


def _system_names(systems: list[str]) -> list[str]:
    return [spec.name for typed in systems for spec in expand_spec(typed)]


def _choose_template(controls: Controls) -> _Template:
    if _TEMPLATE in st.session_state:
        st.button("Back to the presets", on_click=st.session_state.pop, args=(_TEMPLATE,))
        return st.session_state[_TEMPLATE]
    controls.select("preset", LABELS["--preset"], show_label=True)
    if (name := controls.query.preset) != _OWN:
        return _Template(name, RunOptions(preset=name), PRESETS[name].description)
    about = "Add your prompts, models or functions. Lead, the first sentences, is there to beat."
    return _Template(name, RunOptions(systems=["lead"], noises=[ORIGINAL]), about)


def _choose_models(
    library: Library, corpus: Corpus | None, template: RunOptions
) -> dict[str, str | None]:
    models = list_models(library.home)

    def choose(kind: str, label: str, otherwise: str, wanted: list[str | None], help: str) -> str:
        languages = {m.name: m.facts.get("language") for m in models if m.kind == kind}
        unseen = models_for(library.home, library.db, corpus, kind) if corpus and wanted else []
        names, start = ["", *languages], next((name for name in wanted if name in unseen), "")
        return st.selectbox(
            label, names, names.index(start), help=help,
            format_func=lambda name: f"{name} ({languages[name]})" if name else otherwise,
        )  # fmt: skip

    backgrounds = [template.background]
    if template.preset and corpus:
        backgrounds += [m.name for m in models if [m.facts.get("language")] == corpus.languages]
    help = "What CPSum and learned-coverage learn from. Train one on the Data page."
    background, extractor = choose(BACKGROUND, "Background", "Other topics", backgrounds, help), ""
    if any(model.kind == EXTRACTOR for model in models):
        help = "The extractor of the key-phrase systems."
        extractor = choose(EXTRACTOR, "Key phrases", "Built in", [template.extractor], help)
    return {"background": background or None, "extractor": extractor or None}


def _choose_parts(library: Library, template: _Template) -> dict[str, Any]:
    home, key, options = library.home, template.key, template.options
    systems = choices.choose_systems(home, key, options.systems or preset_of(options).systems)
    if not options.noises:
        with optional_area("noise"), explained():
            _clear_unasked_noise(template, systems)
    return {
        "systems": systems,
        "noises": choices.choose_noises(home, key, usual_noises(options)) or [ORIGINAL],
        "variants": choices.choose_variants(library.db, key, options.variants),
        "metrics": choices.choose_metrics(home, key, options.metrics),
    }


def _clear_unasked_noise(template: _Template, systems: list[str]) -> None:
    """A preset's noise may grow a text tenfold, which nobody should pay for without asking."""
    if st.session_state.get(_NOISE_CLEARED) == template.key:
        return
    widget, usual = f"noises-{template.key}", usual_noises(template.options)
    listed = choices.noises_as_listed(usual)
    if choices.LLM in _system_names(systems) and st.session_state.get(widget, listed) == listed:
        st.session_state.update({widget: [], _NOISE_CLEARED: template.key})
        notify("An endpoint charges for all text, so it gets no noise unless you choose one.")


def _choose_sizes(library: Library, template: _Template, corpus: Corpus | None) -> dict[str, Any]:
    key, options = template.key, template.options
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topics = st.number_input(
            "Topics", 1, None, options.topics, key=f"topics-{key}", placeholder="All"
        )
        seeds = st.number_input(
            LABELS["--seeds"], 1, MAX_SEEDS, options.seeds, key=f"seeds-{key}",
            help="Random draws of each level of noise.",
        )  # fmt: skip
        samples = st.number_input(
            LABELS["--samples"], 1, MAX_SAMPLES, options.samples, key=f"samples-{key}",
            help="Answers to each input, from systems that can answer differently each time.",
        )  # fmt: skip
        max_cost = cost_limit(options.max_cost, f"cost-{key}")
        budget = _choose_budget(library, template, corpus)
    return {"topics": topics, "seeds": seeds, "samples": samples, "max_cost": max_cost} | budget


def _choose_budget(library: Library, template: _Template, corpus: Corpus | None) -> dict[str, Any]:
    key, usual = template.key, usual_budget(template.options)
    first = next((unit for unit, size in usual.items() if size), "words")
    start = list(_UNITS).index(first)
    unit = st.selectbox("Budget", list(_UNITS), start, _UNITS.__getitem__, key=f"unit-{key}")
    words = sentences = None
    if unit == "sentences":
        start = usual["sentences"] or 3
        sentences = st.number_input("How many", 1, MAX_BUDGET, start, key=f"sentences-{key}")
    elif unit == "words":
        widget, own = f"words-{key}", corpus.words if corpus else None
        st.session_state.setdefault(widget, usual.get("words"))
        words = st.number_input(
            LABELS["--words"], 1, MAX_BUDGET, None, key=widget, placeholder=str(own or "")
        )
        if first != unit:  # Left open, the budget would be the preset's.
            words = words or own
        length = reference_words(library.db, corpus) if corpus and corpus.id else None
        if budget_warning(words or own, length):
            offer = f"Use the references' {length} words"
            st.button(offer, on_click=st.session_state.update, args=({widget: length},))
    return {"words": words, "sentences": sentences, "reference_length": unit == "reference_length"}


def _choose_scoring(template: _Template) -> dict[str, Any]:
    key, options = template.key, template.options

    def select(flag: str, offered: Sequence[str], start: str | None, otherwise: str) -> str | None:
        names = list(dict.fromkeys([*offered, *filter(None, [start])]))
        index = names.index(start) if start else None
        return st.selectbox(LABELS[flag], names, index, key=f"{flag}-{key}", placeholder=otherwise)

    with st.container(horizontal=True):
        name = st.text_input("The run's name", options.name or "", key=f"name-{key}")
        rouge = st.text_input(
            LABELS["--rouge"], options.rouge or "", key=f"rouge-{key}", placeholder="-n 2 -m -x",
            help="As for ROUGE-1.5.5.",
        )  # fmt: skip
        tokens = select("--tokens", TOKEN_MODES, options.tokens, "By language")
        statistic = select("--field", ("f1", "recall", "precision"), options.statistic, "As usual")
        timeout = st.number_input(
            "Seconds a call", 0.001, float(MAX_TIMEOUT), float(options.timeout), 10.0, "%g",
            key=f"timeout-{key}", help="The limit for your own functions.",
        )  # fmt: skip
    texts = {"name": name.strip() or None, "rouge": rouge.strip() or None}
    return texts | {"tokens": tokens, "statistic": statistic, "timeout": timeout}


def _choose_twins(template: _Template, has_background: bool) -> dict[str, Any]:
    key, options, curve = template.key, template.options, False
    help = "Adds each system with exact copies dropped from its input."
    dedupe = st.toggle("Also without copies", options.dedupe, f"dedupe-{key}", help)
    help = "Adds each system with its input cleaned first."
    denoise = st.toggle("Also denoised", options.denoise, f"denoise-{key}", help)
    if has_background and preset_of(options).learning_curve:
        help = "Adds CPSum with ever larger parts of the background."
        curve = st.toggle("Also the learning curve", help=help)
    return {"dedupe": dedupe, "denoise": denoise, "learning_curve": curve}
