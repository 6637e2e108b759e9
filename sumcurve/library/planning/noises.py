"""A run's conditions: built-in and fitted noises, users' own, and second versions of the corpus."""

import math
import re
from collections.abc import Sequence

from store.connection import Database
from store.corpora import get_topic, iter_topics, topic_names
from store.records import Corpus
from sumcurve.backends.component import Workspace
from sumcurve.engine.components import plan_noise, variant_identity
from sumcurve.engine.plan import PlannedNoise, Scoring
from sumcurve.home import Home
from sumcurve.library.corpora import require_corpus
from sumcurve.noise.registry import NOISES, ORIGINAL, find_noise, parse_noise
from sumcurve.noise.twins import Pair, check_ids
from sumcurve.systems.trained import NOISE, list_models
from sumcurve.topic import as_topic
from summarizers.errors import InputError, unknown
from summarizers.spec import parse_spec

_IDS_NAMED = 5
_PAIRS_CHECKED = 300


def plan_noises(typed: Sequence[str], corpus: Corpus, workspace: Workspace) -> list[PlannedNoise]:
    asked: dict[str, set[float]] = {}
    for text in typed:
        _check_name(workspace.home, text)
        name, levels = parse_noise(text)
        if name != ORIGINAL and levels:
            asked.setdefault(name, set()).update(levels)
    return [_noise(name, levels, corpus, workspace) for name, levels in asked.items()]


def fitted_noises(home: Home) -> list[str]:
    return [model.name for model in list_models(home) if model.kind == NOISE]


def plan_variant(db: Database, typed: str, corpus: Corpus) -> PlannedNoise:
    label, has_label, name = (part.strip() for part in typed.partition("="))
    if not has_label or not label or not label.isprintable() or ":" in label:
        raise InputError(f"Write the variant '{typed}' as LABEL=CORPUS, with no colon in LABEL.")
    if label in (*NOISES, ORIGINAL, "all"):
        raise InputError(f"'{label}' names a noise. Give the variant another label.")
    other = require_corpus(db, name)
    theirs = set(topic_names(db, other.id))
    absent = [n for n, topic in enumerate(topic_names(db, corpus.id)) if topic not in theirs]
    if len(absent) == corpus.topics:
        raise InputError(
            f"A variant is paired by topic id, and {name} has none of {corpus.name}'s."
        )
    _check_ids(db, corpus, other)
    return PlannedNoise(
        name=label, label=label, unit="version", levels=[1.0], level_labels=[label],
        code=variant_identity(), variant=other.id, variant_name=name, variant_hash=other.hash,
        absent=absent,
    )  # fmt: skip


def noise_warnings(
    db: Database, noises: Sequence[PlannedNoise], corpus: Corpus, topics: int, scoring: Scoring
) -> list[str]:
    warnings: list[str] = []
    for noise in noises:
        if noise.variant:
            warnings += _unpaired_topics(db, noise, corpus, topics)
        else:
            entry = find_noise(noise.name)
            warnings += filter(None, map(entry.language_warning, corpus.languages))
            if scoring.sentences and entry.moves_boundaries:
                warnings.append(
                    f"{noise.name} merges sentences, so under a budget in sentences summaries grow "
                    "and their scores move with that. Use a budget in words, or the reference's "
                    "length."
                )
    return warnings


def _check_name(home: Home, text: str) -> None:
    name = re.split("[:=]", text)[0].strip()
    if name in (*NOISES, ORIGINAL) or ":" in text.partition("=")[0]:
        return
    if name not in (fitted := fitted_noises(home)):
        raise unknown("noise", name, [*NOISES, *fitted])


def _check_ids(db: Database, corpus: Corpus, variant: Corpus) -> None:
    """Of a large corpus it checks evenly spaced topics, since ids shift in runs."""
    theirs = {name: position for position, name in enumerate(topic_names(db, variant.id))}
    shared = [
        (n, theirs[name]) for n, name in enumerate(topic_names(db, corpus.id)) if name in theirs
    ]
    pairs = (
        Pair(as_topic(get_topic(db, corpus.id, ours)), as_topic(get_topic(db, variant.id, other)))
        for ours, other in shared[:: math.ceil(len(shared) / _PAIRS_CHECKED)]
    )
    check_ids(str(variant.name), pairs, lambda: map(as_topic, iter_topics(db, corpus)))


def _unpaired_topics(db: Database, variant: PlannedNoise, corpus: Corpus, topics: int) -> list[str]:
    assert variant.variant
    ours, theirs = topic_names(db, corpus.id), topic_names(db, variant.variant)
    lacking = {
        variant.variant_name: [ours[position] for position in variant.absent if position < topics],
        corpus.name: sorted(set(theirs) - set(ours)),
    }
    return [
        f"The variant {variant.name} leaves out {len(ids):,} of the topics, which {name} lacks: "
        + ", ".join(ids[:_IDS_NAMED])
        + (" and more." if len(ids) > _IDS_NAMED else ".")
        for name, ids in lacking.items()
        if ids
    ]


def _noise(name: str, joined: set[float], corpus: Corpus, workspace: Workspace) -> PlannedNoise:
    # A noise named twice is held to the same limits as one named once.
    noise, (_, levels) = find_noise(name), parse_noise(f"{name}={','.join(map(str, joined))}")
    if noise.needs_donors and corpus.topics < 2:
        raise InputError(f"{name} draws on other topics, and this corpus has only one.")
    component = plan_noise(parse_spec(name), workspace)
    return PlannedNoise(
        name=name,
        label=noise.label,
        unit=noise.unit,
        levels=levels,
        level_labels=list(map(noise.level_label, levels)),
        code=component.identity,
        borrows=noise.needs_donors,
        component=component,
    )
