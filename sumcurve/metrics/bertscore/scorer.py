"""Matches each token of a summary with the nearest one of a reference, in a model's embedding."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from sumcurve.backends.component import Pace
from sumcurve.backends.local_model import (
    LIBRARIES,
    LocalModel,
    batches_by_length,
    open_model,
    resolve_model,
)
from sumcurve.metrics.metric import RECALL_PRECISION_F1, Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from summarizers.errors import InputError
from summarizers.parameters import Parameter

_ABOUT = (
    "How close a summary's words are in meaning to those of the best reference; "
    "it hardly notices a wrong name, number or 'not'."
)
_TEXTS_A_BATCH = 8


class Embedded(NamedTuple):
    vectors: np.ndarray
    """One of unit length for each token."""
    is_counted: np.ndarray
    """The marks at a text's ends can be matched, but need no match."""


class BertScore(Scorer):
    version = 2
    reads = frozenset({Reads.REFERENCES, Reads.BUDGET})
    libraries = LIBRARIES
    own_parameters = (
        Parameter("model", "FacebookAI/roberta-large", "A text encoder, or its folder."),
        Parameter("layer", 0, "The layer to compare; 0 takes that of the bert-score package."),
    )

    @property
    def metrics(self) -> list[Metric]:
        model = f"{self.values['model']}, layer {self.resolved['layer']}"
        signature = f"{model}, no IDF, not rescaled, cut at the budget"
        bias = ("recall", "f1")
        return [
            Metric(self.spec.key, _ABOUT, signature, RECALL_PRECISION_F1, "f1", length_bias=bias)
        ]

    @property
    def pace(self) -> Pace:
        return Pace(threads=1, batch=64)

    def resolve(self) -> dict[str, Any]:
        name, folder = str(self.values["model"]), self.workspace.folder
        resolved = resolve_model(name, folder)
        layer = self.values["layer"] or usual_layer(name)
        if layer is None:
            raise InputError(f"The bert-score package has no layer for '{name}'. Add :layer=N.")
        if layer > (layers := open_model(name, folder, resolved).config.num_hidden_layers):
            raise InputError(f"The model '{name}' has only {layers} layers.")
        return resolved | {"layer": layer}

    def score(self, subject: Subject) -> Values:
        return next(self.score_all([subject]))[1]

    def score_all(self, subjects: Sequence[Subject]) -> Iterator[tuple[int, Values]]:
        texts = [[_one_line(t) for t in (" ".join(s.credited), *s.references)] for s in subjects]
        needed = {text for each in texts for text in each}
        # Subjects come in topic order, so the last call's references are all that can recur.
        for text in self._embedded.keys() - needed:
            del self._embedded[text]
        self._embedded.update(self._embed(sorted(needed - self._embedded.keys())))
        for index, each in enumerate(texts):
            summary, *references = (self._embedded[text] for text in each)
            scores = [_matched(summary, reference) for reference in references]
            best = dict(zip(RECALL_PRECISION_F1, map(max, zip(*scores, strict=True)), strict=False))
            yield index, Values({self.spec.key: best} if best else {})

    @cached_property
    def _embedded(self) -> dict[str, Embedded]:
        return {}

    @cached_property
    def _model(self) -> LocalModel:
        return open_model(str(self.values["model"]), self.workspace.folder, self.resolved)

    def _embed(self, texts: list[str]) -> Iterable[tuple[str, Embedded]]:
        if not texts:
            return []
        model, found = self._model, []
        # The layers above the one compared are never loaded.
        network = model.network("AutoModel", num_hidden_layers=self.resolved["layer"])
        encoder = network.get_encoder() if network.config.is_encoder_decoder else network
        with model.running():
            tokenizer = model.tokenizer
            cut = {"truncation": model.context is not None, "max_length": model.context}
            ids = dict(zip(texts, tokenizer(texts, **cut)["input_ids"], strict=True))
            ends = [tokenizer.cls_token_id, tokenizer.sep_token_id]
            for batch in batches_by_length(texts, lambda text: len(ids[text]), _TEXTS_A_BATCH):
                padded = tokenizer.pad(
                    {"input_ids": [ids[text] for text in batch]},
                    padding_side="right",
                    return_tensors="pt",
                )
                states = encoder(**padded.to(network.device))[0].float()
                units = (states / states.norm(dim=-1, keepdim=True)).cpu().numpy()
                for text, vectors in zip(batch, units, strict=True):
                    is_counted = np.array([bool(text) and id_ not in ends for id_ in ids[text]])
                    found.append((text, Embedded(vectors[: len(is_counted)], is_counted)))
        return found


def usual_layer(model: str) -> int | None:
    """By the model's name, with or without its owner, or by its folder's name."""
    layers = json.loads(files(__package__).joinpath("layers.json").read_text(encoding="ascii"))
    return layers.get(PurePath(model).name.lower())


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _matched(summary: Embedded, reference: Embedded) -> tuple[float, float, float]:
    if not (summary.is_counted.any() and reference.is_counted.any()):
        return 0.0, 0.0, 0.0
    cosines = (summary.vectors @ reference.vectors.T).clip(max=1)
    recall = float(cosines.max(axis=0)[reference.is_counted].mean())
    precision = float(cosines.max(axis=1)[summary.is_counted].mean())
    return recall, precision, 2 * recall * precision / (recall + precision)
