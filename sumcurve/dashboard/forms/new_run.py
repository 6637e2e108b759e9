"""The form that starts a run, from a preset, an earlier run or a config file."""

import uuid
from dataclasses import replace

import streamlit as st

from store.records import Corpus
from sumcurve.dashboard.labels import LABELS
from sumcurve.dashboard.forms import choices
from sumcurve.dashboard.forms.starting import start_new
from sumcurve.dashboard.frame import Page, explained, show
from sumcurve.dashboard.url_state import change
from sumcurve.library.corpora import all_corpora, budget_warning, reference_words
from sumcurve.library.models import BACKGROUND, EXTRACTOR, Model, list_models
from sumcurve.library.planning.estimate import duration_label, estimate
from sumcurve.library.planning.presets import (
    PRESETS,
    apply_preset,
    preset_of,
    usual_budget,
    usual_noises,
)
from sumcurve.library.planning.proposal import propose
from sumcurve.library.planning.request import MAX_BUDGET, MAX_SEEDS, Request
from sumcurve.metrics.rouge.settings import TOKEN_MODES
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup
from summarizers.errors import InputError

_UNITS = {"words": "Words", "sentences": "Sentences", "reference_length": "Reference length"}
_TEMPLATE, _SHOWN = "run-template", "run-form-shown"
_CURVE = "Adds CPSum with ever larger parts of the background."
_DEFAULTS = {BACKGROUND: "Other topics", EXTRACTOR: "Built in"}


def start_from(request: Request, origin: str) -> None:
    """Fills the form. `origin` says with what."""
    st.session_state[_TEMPLATE] = uuid.uuid4().hex, request, origin
    change("corpus", request.corpus)


def run_form(page: Page) -> None:
    corpora, models = {c.name or "": c for c in all_corpora(page.db)}, list_models(page.home)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key, template, about = _template(page)
        corpus = _choose_corpus(page, corpora)
        trained = {kind: _choose_model(kind, models, corpus, template) for kind in _DEFAULTS}
    show(markup.caption(about))
    request = replace(template, background=trained[BACKGROUND], extractor=trained[EXTRACTOR])
    with st.expander("Change the systems, noise, metrics or budget", _TEMPLATE in st.session_state):
        detailed = _details(page, key, request, corpus)
    with st.container(horizontal=True, vertical_alignment="center"):
        is_started = st.button("Start the run", type="primary")
        request = _twins(key, detailed or request)
        remark = st.container()
    shown, st.session_state[_SHOWN] = st.session_state.get(_SHOWN, ()), list(trained.values())
    with explained():
        if not corpus:
            raise InputError("The corpus that was chosen does not exist any more. Choose another.")
        if not detailed:
            raise InputError("Choose at least one system.")
        if is_started and (gone := set(shown) - {None, *(model.name for model in models)}):
            raise InputError(f"The model '{gone.pop()}' does not exist any more. Choose again.")
        request = replace(request, corpus=corpus.name or "")
        cells, seconds = estimate(apply_preset(page.home, request, bool(corpus.references)), corpus)
        with remark:
            time = f"about {duration_label(seconds)}, and more for models or your own code"
            show(markup.caption(f"{cells:,} summaries: {time}. What is stored is reused."))
        if is_started:
            with st.spinner("Checking the settings"):
                proposal = propose(page.home, page.db, request)
            start_new(page.home, page.db, proposal)


def _template(page: Page) -> tuple[str, Request, str]:
    """A key for the widgets, so that another template resets them; the request; what it is."""
    if _TEMPLATE in st.session_state:
        key, request, origin = st.session_state[_TEMPLATE]
        st.button("Back to the presets", on_click=st.session_state.pop, args=(_TEMPLATE,))
        return key, request, f"Filled in from {origin}."
    name = page.view.one(
        st.selectbox, "Preset", "preset", list(PRESETS), format_func=lambda n: PRESETS[n].label
    )
    return name, Request(preset=name), PRESETS[name].description


def _choose_corpus(page: Page, corpora: dict[str, Corpus]) -> Corpus | None:
    """One that was deleted meanwhile is not replaced by another."""
    name = page.view.keep("corpus", page.view.given("corpus") or next(iter(corpora)))
    held = name if name in corpora else None
    st.selectbox(
        "Corpus", list(corpora), None if held is None else 0, **page.view.bound("corpus", held)
    )
    return corpora.get(name)


def _choose_model(
    kind: str, models: list[Model], corpus: Corpus | None, template: Request
) -> str | None:
    """A background is chosen unasked only for a preset, and only in the corpus's language."""
    own = {model.name: model.facts.get("language") for model in models if model.kind == kind}
    if not own and kind == EXTRACTOR:
        return None
    languages = corpus.languages if corpus else []
    fitting = [name for name, language in own.items() if [language] == languages]
    is_chosen = kind == BACKGROUND and template.preset and fitting
    default = template.background if kind == BACKGROUND else template.extractor
    options = list(dict.fromkeys(["", *own]))
    label, help = ("Key phrases", "The extractor of the key-phrase systems.")
    if kind == BACKGROUND:
        label, help = (
            "Background",
            "What CPSum and learned-coverage learn from. Train one on the Data page.",
        )
    start = options.index(default if default in own else fitting[0] if is_chosen else "")
    chosen = st.selectbox(
        label, options, start, help=help,
        format_func=lambda name: f"{name} ({own[name]})" if name else _DEFAULTS[kind],
    )  # fmt: skip
    return chosen or None


def _details(page: Page, key: str, request: Request, corpus: Corpus | None) -> Request | None:
    """None without a system. What is as the preset has it stays unsaid, for a true name."""
    preset = preset_of(request)
    systems = list(request.systems or preset.systems)
    noises = [choices.USUAL_NOISES.get(n, n) for n in usual_noises(request) if n != ORIGINAL]
    chosen = choices.choose_systems(page.home, key, systems)
    levels = choices.choose_noises(key, noises)
    request = replace(
        request,
        systems=request.systems if chosen == systems else chosen,
        noises=request.noises if levels == noises else levels or [ORIGINAL],
        metrics=choices.choose_metrics(page.home, key, request.metrics),
        variants=choices.choose_variants(page.db, key, request.variants),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topics = st.number_input(
            "Topics", 1, None, request.topics, key=f"topics-{key}", placeholder="All"
        )
        seeds = st.number_input(
            "Seeds",
            1,
            MAX_SEEDS,
            request.seeds,
            key=f"seeds-{key}",
            help="Random draws of each level of noise.",
        )
        request = _budget(page, key, request, corpus)
    with st.container(horizontal=True):
        rouge = st.text_input(
            LABELS["--rouge"], request.rouge or "", key=f"rouge-{key}", placeholder="-n 2 -m -x",
            help="As for ROUGE-1.5.5.",
        )  # fmt: skip
        mode = TOKEN_MODES.index(request.tokens) if request.tokens in TOKEN_MODES else None
        tokens = st.selectbox(
            LABELS["--tokens"], TOKEN_MODES, mode, key=f"tokens-{key}", placeholder="By language"
        )
        timeout = st.number_input(
            "Seconds a call", 1.0, 1e6, float(request.timeout), 10.0, "%g", key=f"timeout-{key}",
            help="The limit for your own functions.",
        )  # fmt: skip
        name = st.text_input("Name", request.name or "", key=f"name-{key}")
    request = replace(
        request, topics=topics, seeds=seeds, rouge=rouge.strip() or None, tokens=tokens,
        timeout=timeout, name=name.strip() or None,
    )  # fmt: skip
    return request if chosen else None


def _budget(page: Page, key: str, request: Request, corpus: Corpus | None) -> Request:
    usual = replace(request, **usual_budget(request))
    first = next((unit for unit, size in usual.budget.items() if size), "words")
    start = list(_UNITS).index(first)
    unit = st.selectbox("Budget", list(_UNITS), start, _UNITS.__getitem__, key=f"unit-{key}")
    words = sentences = None
    if unit == "sentences":
        start = usual.sentences or 3
        sentences = st.number_input("How many", 1, MAX_BUDGET, start, key=f"sentences-{key}")
    elif unit == "words":
        size, own = f"words-{key}", corpus.words if corpus else None
        st.session_state.setdefault(size, usual.words)
        words = st.number_input(
            LABELS["--words"], 1, MAX_BUDGET, None, key=size, placeholder=f"{own}"
        )
        words = words or (own if first != unit else None)
        length = reference_words(page.db, corpus) if corpus and corpus.id else None
        if budget_warning(words or own, length):
            offer = f"Use the references' {length} words"
            st.button(offer, on_click=st.session_state.update, args=({size: length},))
    chosen = replace(
        request, words=words, sentences=sentences, reference_length=unit == "reference_length"
    )
    return request if chosen.budget == usual.budget else chosen


def _twins(key: str, request: Request) -> Request:
    def toggle(label: str, option: str, help: str) -> bool:
        return st.toggle(label, getattr(request, option), f"{option}-{key}", f"Adds {help}.")

    dedupe = toggle("Also without copies", "dedupe", "each system with exact copies dropped")
    denoise = toggle("Also denoised", "denoise", "each system with its input cleaned first")
    has_curve = request.background and preset_of(request).learning_curve
    curve = has_curve and st.toggle("Also the learning curve", help=_CURVE)
    return replace(request, dedupe=dedupe, denoise=denoise, learning_curve=bool(curve))
