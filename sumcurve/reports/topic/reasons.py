"""Why sentences were chosen: phrases and concepts, and Figure 3 of Zopf et al. 2016."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sumcurve.analysis import figures
from sumcurve.library.results.case import Case
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, join, tag
from sumcurve.reports.palette import look

_MOST_CHIPS = 8


@dataclass(frozen=True)
class Reasons:
    """What a system says of its whole summary, under the case's condition."""

    case: Case
    system: str
    number: int
    """Its place among the systems shown."""

    @property
    def phrases(self) -> Html:
        if not (phrases := self._detail.get("phrases")):
            return Html()
        heading = self._heading("key phrases and their confidence")
        return join([tag("div.sc-heading", heading), chips(phrases, len(phrases))])

    @property
    def steps(self) -> range:
        return range(1, len(self._detail.get("importance") or ()) + 1)

    @property
    def step_name(self) -> str:
        """In the URL."""
        return f"step{self.number or ''}"

    @property
    def importance_heading(self) -> Html:
        return self._heading("the importance of each word")

    def importance(self, step: int) -> Html:
        colour = look(self.system).colour
        return importance_figure(self._detail["importance"], min(step, self.steps[-1]), colour)

    @cached_property
    def _detail(self) -> dict[str, Any]:
        return self.case.noisy(self.system).detail

    def _heading(self, what: str) -> Html:
        study = self.case.study
        place = study.plan.condition_label(*self.case.condition[:2])
        name = markup.system_name(self.system, study.labels[self.system])
        return join([name, f", {place}: {what}"])


def chips(weighted: Sequence[Sequence[Any]], most: int = _MOST_CHIPS) -> Html:
    shown = [
        tag("span.sc-chip", text, " ", tag("small", f"{weight:.2f}".removeprefix("0")))
        for text, weight in weighted[:most]
    ]
    rest = tag("small", f"and {len(weighted) - most} more") if len(weighted) > most else ""
    return tag("div", *shown, rest)


def importance_figure(sentences: Sequence[dict[str, Any]], step: int, colour: str) -> Html:
    """Every chosen sentence before and after step `step`, counted from 1."""
    values = [value or 0 for sentence in sentences for value in sentence["values"][0]]
    highest = max(values, default=0) or 1

    def shaded(sentence: dict[str, Any], when: int) -> Html:
        words = zip(sentence["words"], sentence["values"][when], sentence["thin"], strict=True)
        return join(
            (
                tag(
                    "span.sc-thin" if is_thin else "span",
                    word,
                    style=f"background:{colour}{round(170 * min(1, (value or 0) / highest)):02x}",
                    title="never observed" if value is None else figures.score(value),
                )
                for word, value, is_thin in words
            ),
            " ",
        )

    def card(title: str, when: int) -> Html:
        lines = (
            tag("p", tag(f"span.sc-tag.{'sc-good' * (n <= when)}", n), shaded(sentence, when))
            for n, sentence in enumerate(sentences, 1)
        )
        return tag("div.sc-card", tag("div.sc-card-head", title), *lines)

    key = markup.caption(
        "Each step chooses one sentence. The stronger a word's shade, the more its word pairs are "
        "worth, given the sentences chosen so far (green numbers). ",
        tag("span.sc-thin", "Italics"),
        " mark words that the system met in fewer than 100 training comparisons.",
    )
    cards = card(f"Before step {step}", step - 1), card(f"After step {step}", step)
    return join([tag("div.sc-cards", *cards), key])
