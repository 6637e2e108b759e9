"""The mean, over a summary's sentences, of how well the clean source supports each."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from sumcurve.backends.component import Pace, text_versions
from sumcurve.backends.local_model import LIBRARIES, open_model, resolve_model
from sumcurve.metrics.clean_source import CleanSource, clean_source
from sumcurve.metrics.detail import Detail, Mark
from sumcurve.metrics.faithfulness.entailment import Entailment, Question, worths
from sumcurve.metrics.faithfulness.evidence import evidence_in
from sumcurve.metrics.faithfulness.prose import joined_up, recased
from sumcurve.metrics.metric import Metric
from sumcurve.metrics.overlap import overlap
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values
from sumcurve.metrics.unsupported.mentions import mentions_of
from sumcurve.metrics.unsupported.scorer import Unsupported
from summarizers.parameters import Parameter
from summarizers.text.words import WORD

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_ABOUT = (
    "How well the clean source supports each sentence of a summary; it favours copying, "
    "and sees few of a strong model's subtle errors."
)
_DOUBTFUL = 0.5
_NOT_ENGLISH = "The default model knows only English, so this value says little."


class Claim(NamedTuple):
    """A sentence of a summary, and what can be known of it without the model."""

    sentence: int
    wording: float
    """Its word overlap with its evidence."""
    evidence: str = ""
    question: Question | None = None
    belief: float = 1
    """Where there is no question."""


class Faithfulness(Scorer):
    version = 2
    reads = frozenset({Reads.SOURCE, Reads.BUDGET})
    libraries = (*LIBRARIES, *Unsupported.libraries)
    own_parameters = (Parameter("model", DEFAULT_MODEL, "An entailment model, or its folder."),)

    @property
    def metrics(self) -> list[Metric]:
        return [
            Metric(
                self.spec.key,
                _ABOUT,
                f"{self.values['model']}, version {self.version}",
                role="error",
            )
        ]

    @property
    def pace(self) -> Pace:
        return Pace(threads=1, batch=48)

    def versions(self) -> list[Any]:
        return [*super().versions(), Unsupported.version, text_versions()]

    def resolve(self) -> dict[str, Any]:
        name, folder = str(self.values["model"]), self.workspace.folder
        resolved = resolve_model(name, folder)
        worths(open_model(name, folder, resolved))
        return resolved

    def score(self, subject: Subject) -> Values:
        return next(self.score_all([subject]))[1]

    def score_all(self, subjects: Sequence[Subject]) -> Iterator[tuple[int, Values]]:
        claims = [list(_claims(subject)) for subject in subjects]
        questions = (claim.question for each in claims for claim in each if claim.question)
        beliefs = self._entailment.beliefs(questions)
        for index, subject in enumerate(subjects):
            yield index, self._values(subject, claims[index], beliefs)

    @cached_property
    def _entailment(self) -> Entailment:
        model = open_model(str(self.values["model"]), self.workspace.folder, self.resolved)
        return Entailment(model, self.identity, self.workspace.answers)

    def _values(
        self, subject: Subject, claims: list[Claim], beliefs: Mapping[Question, float]
    ) -> Values:
        if not claims:
            return Values({})
        supports = [
            ((beliefs[claim.question] if claim.question else claim.belief) + claim.wording) / 2
            for claim in claims
        ]
        marks = [
            Mark(
                claim.sentence,
                0,
                len(subject.summary.sentences[claim.sentence]),
                f"Support {support:.2f} of 1. The nearest evidence: {claim.evidence}",
            )
            for claim, support in zip(claims, supports, strict=True)
            if support < _DOUBTFUL
        ]
        is_foreign = subject.language != "en" and self.values["model"] == DEFAULT_MODEL
        reason = _NOT_ENGLISH if is_foreign and any(claim.question for claim in claims) else ""
        detail = Detail(marks, "may not follow from the clean source", reason)
        inside = sum(claim.sentence < len(subject.credited) for claim in claims)
        return self.single(_mean_support(supports[:inside], supports[inside:]), detail.stored())


def _mean_support(inside: list[float], overrun: list[float]) -> float:
    """A sentence past the budget counts only if it lowers the mean."""
    counted = list(inside)
    for support in sorted(overrun):
        if not counted or support < fmean(counted):
            counted.append(support)
    return min(1.0, fmean(counted))


def _claims(subject: Subject) -> Iterator[Claim]:
    source, sentences = clean_source(subject.source, subject.language), subject.summary.sentences
    for number, sentence in enumerate(sentences):
        if not WORD.search(sentence):
            continue
        if source.has_copy_of(sentence):
            yield Claim(number, wording=1)
            continue
        passages = evidence_in(source).of(sentence)
        evidence, statement = joined_up(passages), recased(joined_up([sentence]), source.spellings)
        wording = overlap([statement], CleanSource((evidence,), subject.language)) or 0
        if not all(mention.is_supported for mention in mentions_of(source).check(sentence)):
            # Entailment models often overlook a changed name or number.
            yield Claim(number, wording, evidence, belief=0)
        elif not (sentence.endswith(":") and sentences[number + 1 :]):  # "The main points are:"
            yield Claim(number, wording, evidence, Question(evidence, statement))
