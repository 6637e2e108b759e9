"""One summary: its values, where in the input it came from, and its marked sentences."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from sumcurve.analysis import figures
from sumcurve.library.results.case import Case, Choice
from sumcurve.metrics.detail import Mark
from sumcurve.metrics.metric import Metric
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, join, tag
from sumcurve.reports.palette import look
from sumcurve.reports.topic.marked_text import marked_sentences
from sumcurve.reports.topic.reasons import chips
from sumcurve.reports.topic.tags import Tag
from summarizers.text.words import word_count

_MOST_BOUNDARIES = 100


@dataclass(frozen=True)
class Card:
    case: Case
    system: str
    place: str
    """Its condition, in words."""
    choice: Choice
    tags: list[list[Tag]]
    """For each sentence."""
    key: str

    @property
    def name(self) -> Html:
        return markup.system_name(self.system, self.case.study.labels[self.system])

    @property
    def sentence_keys(self) -> list[str]:
        """As the URL names a chosen sentence."""
        return [f"{self.key}-{number + 1}" for number in range(len(self.choice.sentences))]

    @cached_property
    def all_tags(self) -> list[list[Tag]]:
        """With those of metrics that mark a whole sentence."""
        tags = [list(own) for own in self.tags]
        for metric, meaning, mark in self._marks(whole=True):
            tags[mark.sentence].append(Tag(meaning, "bad", f"as {metric} finds", mark.note))
        return tags

    @property
    def word_mark_meanings(self) -> list[str]:
        return [f"{meaning} ({metric})" for metric, meaning, _ in self._marks(whole=False)]

    def html(self, metric: Metric, field: str, places: int, chosen: str | None) -> Html:
        choice, title = self.choice, tag("span", self.name, f" · {self.place}")
        if choice.summary is None:
            why = choice.error and markup.notice(f"Failed: {choice.error}", "error")
            head = tag("div.sc-card-head", title, tag("span"))
            return tag("div.sc-card", head, tag("div", why or "No summary here."))
        value = figures.score(choice.value(metric, field), places)
        return tag(
            "div.sc-card",
            tag("div.sc-card-head", title, tag("span", value, title=metric.title(field))),
            self._strip(),
            markup.caption(join(self._facts(metric, field, places), " · ")),
            *(markup.notice(warning, "warning") for warning in choice.summary.warnings),
            *self._sentences(chosen),
            *self._remarks(),
        )

    def _facts(self, shown: Metric, field: str, places: int) -> Iterator[object]:
        choice, summary = self.choice, self.choice.summary
        assert summary
        yield figures.counted(word_count(summary.text, choice.language), "word")
        if (restored := choice.restored_value(shown, field)) is not None:
            yield f"{figures.score(restored, places)} without its word errors"
        if summary.seen is not None:
            yield f"the model saw {figures.part(summary.seen)} of the input"
        if summary.tokens:
            yield figures.counted(summary.tokens, "token")
        for metric in self.case.study.plan.metrics.values():
            if metric != shown and metric.name in choice.values:
                own = metric.statistic_or_main(field)
                value = choice.value(metric, own)
                written = figures.score(value, figures.places_for(metric, np.array([value])))
                yield tag("span.sc-fact", f"{metric.title(own)} {written}", title=metric.about)

    def _sentences(self, chosen: str | None) -> Iterator[Html]:
        choice, numbers = self.choice, range(len(self.choice.sentences))
        restored = {n: quoted.restored for n in numbers if (quoted := choice.quoted(n))}
        marks = [
            mark._replace(note=f"{metric}: {mark.note or meaning}")
            for metric, meaning, mark in self._marks(whole=False)
        ]
        texts = marked_sentences(
            choice.sentences, choice.language, self.case.scorer, restored, marks
        )
        reasons = dict(enumerate(choice.detail.get("reasons") or ()))
        for number, key in enumerate(self.sentence_keys):
            yield tag(
                f"p.sc-sentence.{'sc-chosen' * (key == chosen)}",
                *(each.html for each in self.all_tags[number]),
                texts[number],
                tabindex="0",
                role="button",
                **{"data-sentence": key},
            )
            if reasons.get(number):
                yield chips(reasons[number])

    def _remarks(self) -> Iterator[Html]:
        choice = self.choice
        for metric, detail in choice.details.items():
            if detail.reason:
                yield tag("p.sc-reason", tag("b", metric, ": "), detail.reason)
        for metric, error in choice.failures.items():
            yield markup.notice(f"{metric} gave no value: {error}", "error")
        if (dropped := choice.dropped) is not None:
            counts = Counter(each.reason for each in dropped).most_common()
            why = "; ".join(f"{reason} ({count:,})" for reason, count in counts)
            size = f"{len(dropped):,} of {figures.counted(len(choice.passages), 'sentence')}"
            yield tag("p.sc-reason", tag("b", f"Dropped by denoise: {size}. "), why.capitalize())

    def _marks(self, whole: bool) -> Iterator[tuple[str, str, Mark]]:
        for metric, detail in self.choice.details.items():
            for mark in detail.marks:
                if (mark.end - mark.start >= len(self.choice.sentences[mark.sentence])) == whole:
                    yield metric, detail.meaning, mark

    def _strip(self) -> Html:
        """The input from its first sentence to its last, with a tick for each one used."""
        used = sorted({support.position for each in self.choice.supports for support in each})
        if not (used and self.choice.input):
            return Html()
        size, colour = len(self.choice.passages), look(self.system).colour
        ends = list(accumulate(map(len, self.choice.input.documents)))[:-1]
        borders = [tag("span", style=f"left:{end / size:.2%}") for end in ends]
        picks = [
            tag(
                "span.sc-pick",
                style=f"left:{place / size:.2%};width:{1 / size:.2%};background:{colour}",
                title=f"Sentence {place + 1:,} of {size:,}",
            )
            for place in used
        ]
        return tag("div.sc-strip", *(borders if len(ends) <= _MOST_BOUNDARIES else []), *picks)
