"""`dedupe` and `denoise`: the settings that decide what a system is shown."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from summarizers.denoise.reasons import COPY, Dropped
from summarizers.parameters import Parameter

if TYPE_CHECKING:
    from summarizers.text.source import Source

DEDUPE = Parameter("dedupe", False, "Drop exact copies first.")
DENOISE = Parameter("denoise", False, "Drop other stories, boilerplate and near-copies first.")
FILTERS = {DEDUPE.name: DEDUPE, DENOISE.name: DENOISE}
"""Every system takes these."""
DENOISE_VERSION = 2
"""Raise it when what `denoise` drops changes, so that stored summaries are not reused."""


@dataclass(frozen=True)
class Filtered:
    source: "Source"
    """What is left. It has a sentence if the whole had one."""
    indices: list[int]
    """The index in the whole of each sentence that is left."""
    dropped: list[Dropped]
    notes: list[str]
    """Worded alike for every topic, so that a run can count them."""


def filtered(source: "Source", values: Mapping[str, Any]) -> Filtered:
    """`source` under the filters that are true in `values`, a system's checked settings."""
    return _filtered(source, bool(values.get(DEDUPE.name)), bool(values.get(DENOISE.name)))


# All systems of a run are given the same source in turn.
@lru_cache(maxsize=4)
def _filtered(source: "Source", dedupe: bool, denoise: bool) -> Filtered:
    dropped: list[Dropped] = []
    notes: list[str] = []
    if denoise and source.sentences:
        # Imported here so that reading a spec does not load NumPy and SciPy.
        from summarizers.denoise import denoiser

        dropped, notes = denoiser.denoise(source)
    gone = {each.sentence for each in dropped}
    kept = [index for index in range(len(source)) if index not in gone]
    if dedupe:
        first: dict[str, int] = {}
        for index in kept:
            if (twin := first.setdefault(source.sentences[index], index)) != index:
                dropped.append(Dropped(index, COPY, twin))
        kept = list(first.values())
    return Filtered(source.only(kept) if dropped else source, kept, sorted(dropped), notes)
