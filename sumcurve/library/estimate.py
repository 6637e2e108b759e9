"""A rough time for a run, before it starts. It assumes that no cell is stored yet."""

import os

from store.records import Corpus
from sumcurve.library.planning import Request
from sumcurve.noise.registry import NOISES, SIZE_MULTIPLE, parse_noise
from summarizers.registry import SYSTEMS
from summarizers.spec import expand_spec

_START_SECONDS = 4
# CPU seconds for 1,000 distinct sentences of news.
_ANALYSIS = 0.15
_USUAL = 0.03
_SLOWER = {"cpsum": 0.4, "icsi": 0.8, "learned-coverage": 0.4, "submodular": 0.2, "lsa": 0.15}
_KEY_PHRASES = 0.3
# Copies and order share the analysis, and the result of systems that ignore them.
_SAME_SENTENCES = ("oversample", "shuffle")


def estimate(request: Request, corpus: Corpus) -> tuple[int, float]:
    """The number of cells, and seconds."""
    names = [spec.name for text in request.systems for spec in expand_spec(text)]
    topics = min(request.topics or corpus.topics, corpus.topics)
    levels = [(name, n) for name, found in map(parse_noise, request.noises) for n in found]
    fresh = _ANALYSIS + sum(_SLOWER.get(name, _USUAL) for name in names)
    fresh += _KEY_PHRASES * any(name.endswith("-centrality") for name in names)
    again = sum(
        _SLOWER.get(name, _USUAL)
        for name in names
        if name not in SYSTEMS or not SYSTEMS[name].content_only
    )
    noisy = sum(
        again
        if name in _SAME_SENTENCES
        else fresh * (n if NOISES[name].unit == SIZE_MULTIPLE else 1)
        for name, n in levels
    )
    thousands = topics * corpus.sentences / corpus.topics / 1000
    seconds = thousands * (fresh + noisy * request.seeds) / (os.cpu_count() or 1)
    return topics * len(names) * (1 + len(levels) * request.seeds), _START_SECONDS + seconds


def duration_label(seconds: float) -> str:
    if seconds < 90:
        return f"{max(5, 5 * round(seconds / 5))} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.0f} hours"
