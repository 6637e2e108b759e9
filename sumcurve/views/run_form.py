"""The form that starts a run."""

from dataclasses import replace

import streamlit as st

from store.records import Corpus
from sumcurve.library.corpora import all_corpora
from sumcurve.library.estimate import duration_label, estimate
from sumcurve.library.models import BACKGROUND, list_models
from sumcurve.library.planning import create_run, propose
from sumcurve.library.presets import PRESETS, Preset, apply_preset
from sumcurve.library.request import MAX_BUDGET, MAX_SEEDS, Request
from sumcurve.library.runs import start_detached_run
from sumcurve.metrics.rouge.settings import TOKEN_MODES
from sumcurve.noise.registry import NOISES, ORIGINAL
from sumcurve.reports import markup
from sumcurve.systems.registry import installed_systems
from sumcurve.views.frame import Page, explained, notify_next, show
from summarizers.errors import InputError
from summarizers.registry import SYSTEMS

_WORDS, _SENTENCES, _REFERENCE = "Words", "Sentences", "Reference length"
_USUAL_NOISES = {
    name: f"{name}={','.join(f'{level:g}' for level in noise.default_levels)}"
    for name, noise in NOISES.items()
}


def run_form(page: Page) -> None:
    corpora = {corpus.name: corpus for corpus in all_corpora(page.db)}
    backgrounds = [model.name for model in list_models(page.home) if model.kind == BACKGROUND]
    with st.container(horizontal=True):
        name = page.view.one(
            st.selectbox, "Preset", "preset", list(PRESETS), format_func=lambda n: PRESETS[n].label
        )
        corpus = corpora[page.view.one(st.selectbox, "Corpus", "corpus", list(corpora))]
        background = st.selectbox(
            "Background", [*backgrounds, ""], format_func=lambda n: n or "Other topics",
            help="What CPSum and learned-coverage learn from. Train one on the Data page.",
        )  # fmt: skip
    preset = PRESETS[name]
    show(markup.caption(preset.description))
    with st.expander("Change the systems, noise, budget or ROUGE"):
        request = _details(name, preset, corpus)
    with st.container(horizontal=True, vertical_alignment="center"):
        is_started = st.button("Start the run", type="primary")
        dedupe = st.toggle("Also without copies", help="Adds each system with dedupe=true.")
        remark = st.container()
    with explained():
        if not request.systems:
            raise InputError("Choose at least one system.")
        request = replace(request, preset=name, background=background, dedupe=dedupe)
        cells, seconds = estimate(apply_preset(page.home, request), corpus)
        with remark:
            show(
                markup.caption(
                    f"{cells:,} cells: about {duration_label(seconds)}, or less if stored."
                )
            )
        if is_started:
            proposal = propose(page.home, page.db, request)
            run_id = create_run(page.db, proposal)
            start_detached_run(page.home, run_id)
            page.view.keep("run", run_id)
            for warning in proposal.warnings:
                notify_next(warning, "warning")
            st.rerun()


def _details(key: str, preset: Preset, corpus: Corpus) -> Request:
    """Widgets are keyed by the preset, so that choosing another one resets them."""
    systems = st.multiselect(
        "Systems",
        list(dict.fromkeys([*SYSTEMS, *installed_systems(), *preset.systems])),
        preset.systems,
        key=f"systems-{key}",
        accept_new_options=True,
        help="Or type a spec, such as `lexrank:threshold=0.1,0.2` or `module:function`.",
    )
    usual = [_USUAL_NOISES.get(noise, noise) for noise in preset.noises]
    noises = st.multiselect(
        "Noise",
        list(dict.fromkeys([*_USUAL_NOISES.values(), *usual])),
        usual,
        key=f"noises-{key}",
        accept_new_options=True,
        help="Or type your own levels, such as `word-errors=0.05,0.3`.",
    )
    with st.container(horizontal=True):
        topics = st.number_input("Topics", 1, corpus.topics, corpus.topics)
        seeds = st.number_input("Seeds", 1, MAX_SEEDS, 1)
        usual_unit = 2 if preset.reference_length else int(bool(preset.sentences))
        unit = st.selectbox("Budget", [_WORDS, _SENTENCES, _REFERENCE], usual_unit)
        usual_size = corpus.words if unit == _WORDS else preset.sentences or 3
        size = st.number_input("How many", 1, MAX_BUDGET, usual_size, disabled=unit == _REFERENCE)
    with st.container(horizontal=True):
        rouge = st.text_input("ROUGE flags", placeholder="-n 2 -m -x", help="As for ROUGE-1.5.5.")
        tokens = st.selectbox("ROUGE tokens", TOKEN_MODES, index=None, placeholder="By language")
        name = st.text_input("Name")
    request = Request(corpus.name or "", systems, noises or [ORIGINAL], seeds, topics)
    return replace(
        request,
        words=size if unit == _WORDS else None,
        sentences=size if unit == _SENTENCES else None,
        reference_length=unit == _REFERENCE,
        rouge=rouge.strip() or None,
        tokens=tokens,
        name=name.strip() or None,
    )
