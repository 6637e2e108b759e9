"""One call's result, from an endpoint or a local model."""

from typing import NamedTuple

from sumcurve.backends.answer import finish_outcome
from sumcurve.summary import Outcome


class Reply(NamedTuple):
    text: str
    """To the character."""
    finish_reason: str
    input_tokens: int
    output_tokens: int
    seconds: float
    """Of the call that gave it, without retries or the wait for a turn."""
    cost: float | None = None

    @property
    def is_cut_off(self) -> bool:
        return finish_outcome(self.finish_reason) == Outcome.CUT_OFF
