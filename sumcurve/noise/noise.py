"""The one protocol of every kind of noise, and the kind that the built-in ones are."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sumcurve.backends.component import Component, library_versions
from sumcurve.noise.model import Donors, NoisyTopic
from sumcurve.noise.registry import NOISES, perturb
from sumcurve.topic import Topic
from summarizers.parameters import Parameter


class NoiseInputs(NamedTuple):
    """What a noise may draw on, besides the topic."""

    donors: Donors
    models: Mapping[str, Path]
    """The folders of the trained models that it named."""


class Noise(Component, ABC):
    @abstractmethod
    def perturb(self, topic: Topic, level: float, seed: int, inputs: NoiseInputs) -> NoisyTopic:
        """The same arguments give the same result in any process, in any order."""


class BuiltInNoise(Noise):
    @property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in NOISES[self.spec.name].parameters}

    def versions(self) -> list[Any]:
        entry = NOISES[self.spec.name]
        return [entry.version, library_versions(*entry.libraries)]

    def perturb(self, topic: Topic, level: float, seed: int, inputs: NoiseInputs) -> NoisyTopic:
        return perturb(topic, self.spec.name, level, seed, inputs.donors, **self.values)
