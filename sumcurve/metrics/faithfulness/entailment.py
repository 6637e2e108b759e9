"""Asks a classifier how far a statement follows from its evidence."""

from collections.abc import Iterable
from typing import NamedTuple

from sumcurve.backends.cache import AnswerCache, CacheEntry
from sumcurve.backends.local_model import LocalModel, batches_by_length
from sumcurve.topic import digest
from summarizers.errors import InputError

_FOLLOWS = ("entail", "support", "consistent")
_QUESTIONS_A_BATCH = 12
# These classifiers are nearly always all but certain. Softened, their answers can be averaged.
_TEMPERATURE = 2


class Question(NamedTuple):
    evidence: str
    statement: str


class Entailment:
    def __init__(self, model: LocalModel, identity: str, answers: AnswerCache) -> None:
        self._model, self._identity, self._answers = model, identity, answers

    def beliefs(self, questions: Iterable[Question]) -> dict[Question, float]:
        """From 0 (contradicted) to 1 (follows). No question is put to the model twice."""
        keys = {question: digest("entailment", self._identity, question) for question in questions}
        kept = {question: self._answers.get(key) for question, key in keys.items()}
        found = {question: answer.body for question, answer in kept.items() if answer}
        new = [question for question in keys if question not in found]
        for batch in batches_by_length(new, self._length, _QUESTIONS_A_BATCH):
            for question, belief in zip(batch, self._ask(batch), strict=True):
                self._answers.put(keys[question], CacheEntry(belief))
                found[question] = belief
        return found

    def _length(self, question: Question) -> int:
        with self._model.running():
            return len(self._model.tokenizer(*question)["input_ids"])

    def _ask(self, batch: list[Question]) -> list[float]:
        model = self._model
        network = model.network("AutoModelForSequenceClassification")
        with model.running():
            inputs = model.tokenizer(
                [question.evidence for question in batch],
                [question.statement for question in batch],
                padding=True,
                truncation=True,
                max_length=model.context,
                return_tensors="pt",
            )
            logits = network(**inputs.to(network.device)).logits.float()
            return ((logits / _TEMPERATURE).softmax(dim=1).cpu().numpy() @ worths(model)).tolist()


def worths(model: LocalModel) -> list[float]:
    """Of each label: 1 for 'follows', a half for 'neutral', and 0 for any other."""
    labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
    found = [1.0 if label.startswith(_FOLLOWS) else 0.5 * (label == "neutral") for label in labels]
    if len(labels) < 2 or 1 not in found:
        raise InputError(
            f"'{model.name}' is no entailment model: its labels are {', '.join(labels[:5])}. "
            "Name one that has the label 'entailment', such as cross-encoder/nli-deberta-v3-small."
        )
    return found
