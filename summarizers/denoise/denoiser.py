"""What to drop from a source, and why."""

import numpy as np

from summarizers.denoise import reasons
from summarizers.denoise.belonging import FEWEST_LINES, belonging
from summarizers.denoise.clues import REPEATED, Clues
from summarizers.denoise.reasons import Dropped
from summarizers.denoise.survey import survey
from summarizers.text.analysis import Analysis
from summarizers.text.source import Source

# Below a half, since losing a sentence of the story is worse than keeping a stray one.
_LEAST_CHANCE = 0.32
# A fragment is short for its text too, so that the brief turns of a chat stay.
_FRAGMENT_WORDS, _FRAGMENT_SHARE = 4, 1 / 6


def denoise(source: Source) -> tuple[list[Dropped], list[str]]:
    """The sentences to drop, in order, and any notes. Some sentence always stays."""
    story, indices, leads_clearly, best, family = survey(source)
    if not leads_clearly:
        return [], [reasons.NO_LEADING_STORY]
    clues = Clues(story, family, story.copies)
    belongs = belonging(clues) >= _LEAST_CHANCE
    if not belongs.all() and belongs.sum() < FEWEST_LINES:
        return [], [reasons.NO_LEADING_STORY]

    outside = np.setdiff1d(np.arange(len(source)), indices)
    dropped = [Dropped(index, reasons.OTHER_STORY) for index in outside.tolist()]
    lines, twins = clues.line_of_row, indices[story.first_index[best]].tolist()
    is_fragment = _fragments(story.distinct, belongs[lines] & (best == np.arange(len(best))))[best]
    for index, row in zip(indices.tolist(), story.rows.tolist(), strict=True):
        if not belongs[lines[row]]:
            is_repeated = clues.repeats[lines[row]] >= REPEATED
            dropped.append(Dropped(index, reasons.BOILERPLATE if is_repeated else reasons.STRAY))
        elif is_fragment[row]:
            dropped.append(Dropped(index, reasons.FRAGMENT))
        elif twins[row] != index:
            reason = reasons.COPY if best[row] == row else reasons.NEAR_COPY
            dropped.append(Dropped(index, reason, twins[row]))
    return sorted(dropped), []


def _fragments(distinct: Analysis, is_kept: np.ndarray) -> np.ndarray:
    """Rows of very few words, whose content words are all in longer rows that are kept."""
    lengths = distinct.lengths.clip(min=1)
    usual = np.median(np.repeat(lengths, lengths * is_kept))
    is_short = lengths <= min(_FRAGMENT_WORDS, _FRAGMENT_SHARE * usual)
    is_new = (is_kept & ~is_short) @ distinct.content_counts == 0
    return is_short & (distinct.content_counts @ is_new == 0)
