"""A user's own noise: `function(documents, level, rng)`, which returns documents."""

from typing import Any

from sumcurve.backends.users_function import UsersFunction
from sumcurve.noise.model import NoisyTopic
from sumcurve.noise.noise import Noise, NoiseInputs
from sumcurve.topic import Topic, digest
from summarizers.errors import InputError


class FunctionNoise(UsersFunction, Noise):
    role, positional = "noise", 3

    def versions(self) -> list[Any]:
        from sumcurve.noise.alignment import alignment_version

        return [*super().versions(), alignment_version()]

    def perturb(self, topic: Topic, level: float, seed: int, inputs: NoiseInputs) -> NoisyTopic:
        from sumcurve.noise.alignment import aligned
        from sumcurve.noise.detokenizing import detokenized
        from summarizers.text.sentences import split_sentences

        draw = digest(topic.id, self.spec.name, level, seed)
        answer = self.call(documents=detokenized(topic).documents, level=level, seed=draw)
        documents = [
            split_sentences(d, topic.language) if isinstance(d, str) else d for d in answer
        ]
        noisy = aligned(topic, documents)
        if not noisy.sentences:
            raise InputError(f"The noise {self.spec.name} left no text.")
        return noisy
