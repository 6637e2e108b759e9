"""Ready-made experiments, for the Runs page and `run --preset`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sumcurve.home import Home
from sumcurve.library.options import RunOptions
from sumcurve.noise.registry import NOISES, ORIGINAL
from sumcurve.systems.trained import BACKGROUND, require_model
from summarizers.errors import unknown
from summarizers.filters import DEDUPE, DENOISE
from summarizers.registry import SYSTEMS
from summarizers.spec import Spec, expand_spec

_ZOPF_SYSTEMS = ("optimal", "random", "lead", "centroid", "lexrank", "cpsum")
_LEARNERS = ["cpsum"]
"""Without a background they learn from the corpus's references."""
_KINDS = ("kp", "okp", "ckp")
_PHRASES = "phrases=5,10,20,40,60"
_RIBEIRO_SYSTEMS = ("centrality", "lexrank", *(f"{k}-centrality:{_PHRASES}" for k in _KINDS))
_CURVE_PAIRS = (100, 300, 1000, 3000, 10_000, 30_000, 100_000)

FIRST_RUN = RunOptions(
    systems=(*_ZOPF_SYSTEMS, "kp-centrality", "learned-coverage"),
    noises=("oversample=2,5,10", "off-topic=2,5", "speech=1,2"),
    topics=60,
    name="First look",
)
"""Both papers' systems and noises, and ours. It should take about a minute on two cores."""


@dataclass(frozen=True)
class Preset:
    label: str
    description: str
    systems: Sequence[str]
    noises: Sequence[str]
    sentences: int | None = None
    reference_length: bool = False
    learning_curve: bool = False
    statistic: str | None = None
    """Of ROUGE, where its paper reports another than the default."""
    paper_words: int | None = None
    """Its paper's budget, for a corpus that was given none."""

    @property
    def budget(self) -> dict[str, Any]:
        return {"sentences": self.sentences, "reference_length": self.reference_length}


PRESETS = {
    "zopf": Preset(
        "Zopf et al. 2016",
        "Six systems as ever more sentences are copied: the CPSum paper's Tables 1 and 2. "
        "A trained background adds its Figure 2, the learning curve.",
        _ZOPF_SYSTEMS,
        ["oversample"],
        learning_curve=True,
        statistic="recall",
        paper_words=100,
    ),
    "ribeiro": Preset(
        "Ribeiro et al. 2013",
        "How many key phrases help on speech, with summaries as long as the reference: "
        "the key-phrase paper's Figure 1.",
        _RIBEIRO_SYSTEMS,
        ["speech=1"],
        reference_length=True,
        statistic="recall",
    ),
    "ribeiro-clean": Preset(
        "Ribeiro et al. 2013, clean text",
        "How many key phrases help on clean text, with summaries of three sentences: "
        "the key-phrase paper's Figure 2.",
        _RIBEIRO_SYSTEMS,
        [ORIGINAL],
        sentences=3,
        statistic="recall",
    ),
    "hard": Preset(
        "Hard noise",
        "The strongest systems under noise that dropping copies does not undo.",
        ["optimal", "random", "lexrank", "cpsum", "icsi", "submodular", "learned-coverage"],
        ["near-duplicate", "off-topic"],
    ),
    "everything": Preset(
        "Everything", "Every system under every noise.", list(SYSTEMS), list(NOISES)
    ),
}


def apply_preset(home: Home, options: RunOptions, has_references: bool = True) -> RunOptions:
    """The preset fills in what the options leave open, and the twins are spelled out."""
    preset = preset_of(options)
    oracles = [] if has_references else [each.name for each in SYSTEMS.values() if each.is_oracle]
    learners = [] if has_references or options.background else _LEARNERS
    systems = options.systems or [s for s in preset.systems if s not in (*oracles, *learners)]
    return options.replaced(
        systems=_adapted(home, systems, options, preset.learning_curve and options.learning_curve),
        noises=usual_noises(options),
        statistic=options.statistic or (preset.statistic if has_references else None),
        **usual_budget(options),
    )


def preset_of(options: RunOptions) -> Preset:
    if options.preset is None:
        return Preset("", "", list(SYSTEMS), [] if options.variants else ["oversample"])
    if options.preset not in PRESETS:
        raise unknown("preset", options.preset, PRESETS)
    return PRESETS[options.preset]


def usual_noises(options: RunOptions) -> Sequence[str]:
    return options.noises or preset_of(options).noises


def usual_budget(options: RunOptions) -> dict[str, Any]:
    return options.budget if any(options.budget.values()) else preset_of(options).budget


def _adapted(
    home: Home, systems: Sequence[str], options: RunOptions, learning_curve: bool
) -> list[str]:
    """Give the trained models to those that take them, and add each one's filtered twins."""
    specs = [spec for text in systems for spec in expand_spec(text)]
    curve: list[str] = []
    if background := options.background:
        size = require_model(home, background, BACKGROUND).facts["pairs"]
        specs = [_with(spec, "background", background) for spec in specs]
        if learning_curve and any(spec.name == "cpsum" for spec in specs):
            sizes = [pairs for pairs in _CURVE_PAIRS if pairs < size] + [size]
            curve = [f"cpsum:background={background}:pairs={pairs}" for pairs in sizes]
    if options.extractor:
        specs = [_with(spec, "extractor", options.extractor) for spec in specs]
    twins = []
    for spec in specs:
        entry = SYSTEMS.get(spec.name)
        if options.dedupe and not (entry and entry.content_only):
            twins.append(spec.with_setting(DEDUPE.name, "true"))
        if options.denoise and not (entry and entry.is_oracle):
            twins.append(spec.with_setting(DENOISE.name, "true"))
    return [*(spec.typed for spec in (*specs, *twins)), *curve]


def _with(spec: Spec, parameter: str, value: str) -> Spec:
    if spec.name not in SYSTEMS or parameter not in spec.built_in.parameters:
        return spec
    return replace(spec, settings={parameter: value, **spec.settings})
