"""Why a sentence is dropped. Each is worded alike for every topic, so that a run can count them."""

from typing import NamedTuple

COPY = "a copy of a kept sentence"
NEAR_COPY = "nearly a copy of a kept sentence"
OTHER_STORY = "its document is about another story"
BOILERPLATE = "a repeated line that is not about the story"
STRAY = "not about the story"
FRAGMENT = "a fragment that adds no new word"

NO_LEADING_STORY = "No story clearly leads, so denoise kept everything."


class Dropped(NamedTuple):
    sentence: int
    """Its index."""
    reason: str
    twin: int | None = None
    """For a copy or a near-copy, the index of the sentence that was kept in its place."""
