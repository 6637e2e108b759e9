"""The learned part: each line's chance of belonging to the story, refined over a few rounds."""

import json
from functools import cache
from pathlib import Path
from typing import TypedDict

import numpy as np
from scipy.special import expit

from summarizers.denoise.clues import Clues

WEIGHTS = Path(__file__).parent / "weights" / "weights.json"
BIAS = "bias"
FEWEST_LINES = 3
"""It takes this many lines to make a story, and one more to stray from it."""
# So that rounding in a sum never decides what is dropped.
_DECIMALS = 9


class Round(TypedDict):
    """A network with one hidden layer."""

    hidden: dict[str, list[float]]
    """Each feature's weight in each unit."""
    output: list[float]
    bias: float


def belonging(clues: Clues) -> np.ndarray:
    if len(clues.repeats) <= FEWEST_LINES:
        return np.ones(len(clues.repeats))
    chances = clues.first_guess()
    for weights in shipped():
        chances = refined(weights, clues.given(chances))
    return chances.round(_DECIMALS)


def refined(weights: Round, features: dict[str, np.ndarray]) -> np.ndarray:
    hidden = weights["hidden"]
    inputs = np.column_stack(list(features.values())) @ [hidden[name] for name in features]
    return expit(np.tanh(inputs + hidden[BIAS]) @ weights["output"] + weights["bias"])


@cache
def shipped() -> list[Round]:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))
