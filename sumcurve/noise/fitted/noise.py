"""A fitted noise in a run. Its name is that of its trained model."""

from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

from sumcurve.backends.component import text_versions
from sumcurve.noise.detokenizing import detokenized
from sumcurve.noise.fitted.applying import perturb
from sumcurve.noise.fitted.model import MODEL_KIND, FittedModel
from sumcurve.noise.model import NoisyTopic
from sumcurve.noise.noise import Noise, NoiseInputs
from sumcurve.topic import Topic, digest
from summarizers.model_files import read_manifest


class FittedNoise(Noise):
    version = 2
    libraries = ("jellyfish", "num2words", "rapidfuzz", "text2num")

    @property
    def trained_models(self) -> dict[str, str]:
        return {MODEL_KIND: self.spec.name}

    def resolve(self) -> dict[str, Any]:
        folder = self.workspace.home.models / self.spec.name
        return {MODEL_KIND: read_manifest(folder, MODEL_KIND).fingerprint}

    def versions(self) -> list[Any]:
        return [*super().versions(), text_versions()]

    def perturb(self, topic: Topic, level: float, seed: int, inputs: NoiseInputs) -> NoisyTopic:
        model = _load(inputs.models[MODEL_KIND], self.resolved[MODEL_KIND])
        # Not by level: the first draw says how hard this topic is, which no level may change.
        chance = Random(digest(topic.id, MODEL_KIND, seed))
        return perturb(detokenized(topic), level, chance, model)


@lru_cache(maxsize=4)
def _load(folder: Path, fingerprint: str) -> FittedModel:
    """The fingerprint keeps a model that was trained anew from being taken for the old one."""
    return FittedModel.load(folder)
