"""A rough time for a run, before it starts. It assumes that no cell is stored yet."""

import os

from store.records import Corpus
from sumcurve.library.options import RunOptions
from sumcurve.noise.registry import find_noise, parse_noise
from summarizers.built_in import USUAL_COST
from summarizers.registry import SYSTEMS
from summarizers.spec import expand_spec

_START_SECONDS = 4
# CPU seconds for 1,000 distinct sentences of news, as the registries' costs are.
_ANALYSIS = 0.15


def estimate(options: RunOptions, corpus: Corpus) -> tuple[int, float]:
    """The number of cells, and seconds. Users' functions and models count as quick systems."""
    entries = [SYSTEMS.get(spec.name) for text in options.systems for spec in expand_spec(text)]
    topics = min(options.topics or corpus.topics, corpus.topics)
    levels = [
        (find_noise(name), n) for name, found in map(parse_noise, options.noises) for n in found
    ]
    fresh = _ANALYSIS + sum(entry.cost if entry else USUAL_COST for entry in entries)
    # Copies and order share the analysis, and the result of systems that ignore them.
    again = fresh - _ANALYSIS - sum(entry.cost for entry in entries if entry and entry.content_only)
    noisy = sum(
        noise.cost + (again if noise.only_rearranges else fresh * noise.growth(level))
        for noise, level in levels
    )
    variants = len(options.variants)
    thousands = topics * corpus.sentences / corpus.topics / 1000
    seconds = thousands * (fresh * (1 + variants) + noisy * options.seeds) / (os.cpu_count() or 1)
    conditions = 1 + variants + len(levels) * options.seeds
    return topics * len(entries) * conditions, _START_SECONDS + seconds


def duration_label(seconds: float) -> str:
    if seconds < 90:
        return f"{max(5, 5 * round(seconds / 5))} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.0f} hours"
