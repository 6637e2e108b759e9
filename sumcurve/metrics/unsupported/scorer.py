"""The share of a summary's names, numbers and dates that the clean source does not have."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from sumcurve.backends.component import text_versions
from sumcurve.metrics.clean_source import clean_source
from sumcurve.metrics.detail import Detail, Mark
from sumcurve.metrics.metric import UNSUPPORTED_MENTIONS, VALUE, Metric
from sumcurve.metrics.scorer import Reads, Scorer, Subject, Values

if TYPE_CHECKING:
    from sumcurve.metrics.unsupported.mentions import Mention

INVENTED, MISHEARD = "invented", "misheard"
_ABOUT = (
    "The share of a summary's names, numbers and dates that the clean source does not have; "
    "it misses one that the source has in another role, and every other kind of error."
)
_NOTES = {
    INVENTED: "Invented: neither the clean source nor the input has this {kind}.",
    MISHEARD: "Misheard: the input has this {kind}, and the clean source does not.",
}
_STATISTICS = (VALUE, INVENTED, MISHEARD)


class Unsupported(Scorer):
    version = 3
    reads = frozenset({Reads.SOURCE, Reads.INPUT, Reads.BUDGET})
    libraries = ("text2num", "textblob")

    @property
    def metrics(self) -> list[Metric]:
        metric = Metric(
            self.spec.key,
            _ABOUT,
            f"version {self.version}",
            _STATISTICS,
            higher_is_better=False,
            counts=UNSUPPORTED_MENTIONS,
            role="error",
        )
        return [metric]

    def versions(self) -> list[Any]:
        return [*super().versions(), text_versions()]

    def score(self, subject: Subject) -> Values:
        source = clean_source(subject.source, subject.language)
        marks = [
            mark
            for number, text in enumerate(subject.summary.sentences)
            if not source.has_stretch(text)
            for mark in _marks(subject, number)
        ]
        if not marks:
            return Values({self.spec.key: dict.fromkeys(_STATISTICS, 0.0)})
        # True names past the budget do not count, so that a long summary cannot dilute an error.
        supported = sum(
            mention.is_supported or source.has_stretch(text)
            for text, credited in zip(subject.summary.sentences, subject.credited, strict=False)
            for mention in _mentions(text, subject.source, subject.language)
            if mention.start < len(credited)
        )
        counts = Counter(mark.statistic for mark in marks) + Counter({VALUE: len(marks)})
        shares = {name: counts[name] / (len(marks) + supported) for name in _STATISTICS}
        return Values({self.spec.key: shares}, Detail(marks, "not in the clean source").stored())


def _marks(subject: Subject, number: int) -> list[Mark]:
    text, language = subject.summary.sentences[number], subject.language
    unsupported = [m for m in _mentions(text, subject.source, language) if not m.is_supported]
    if not unsupported:
        return []
    if clean_source(subject.input.texts, language).has_stretch(text):
        heard = unsupported
    else:
        heard = [m for m in _mentions(text, subject.input.texts, language) if m.is_supported]
    marks = []
    for mention in unsupported:
        is_heard = any(each.start < mention.end and mention.start < each.end for each in heard)
        statistic = MISHEARD if is_heard else INVENTED
        note = _NOTES[statistic].format(kind=mention.kind)
        marks.append(Mark(number, mention.start, mention.end, note, statistic))
    return marks


def _mentions(sentence: str, documents: list[list[str]], language: str) -> list["Mention"]:
    # Imported here, since a run in which every sentence is copied needs none of it.
    from sumcurve.metrics.unsupported.mentions import mentions_of

    return mentions_of(clean_source(documents, language)).check(sentence)
