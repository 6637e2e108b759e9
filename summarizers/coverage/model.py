"""The learned part: a few logistic regressions over named features."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

Features = dict[str, np.ndarray]
Weights = dict[str, float]
Models = dict[str, Weights]

WEIGHTS = Path(__file__).parent / "weights" / "weights.json"
BIAS = "bias"


def model_name(kind: str, has_background: bool) -> str:
    return f"{kind} {'with' if has_background else 'without'} background"


def chances(
    models: Models, features: Features, is_word: np.ndarray, has_background: bool
) -> np.ndarray:
    """Each concept's probability of being in a reference."""
    words, pairs = (models[model_name(kind, has_background)] for kind in ("words", "pairs"))
    return np.where(is_word, _predict(words, features), _predict(pairs, features))


@cache
def shipped() -> Models:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))


def _predict(weights: Weights, features: Features) -> np.ndarray:
    terms = (weight * features[name] for name, weight in weights.items() if name != BIAS)
    return expit(weights[BIAS] + sum(terms))
