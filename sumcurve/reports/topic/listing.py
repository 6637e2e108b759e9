"""The topics of one system at one level, the worst first."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from sumcurve.analysis import figures
from sumcurve.analysis.curves import topic_losses
from sumcurve.library.results.study import Study
from sumcurve.metrics.metric import Metric
from sumcurve.noise.registry import ORIGINAL
from sumcurve.reports import markup
from sumcurve.reports.markup import Html, join, tag
from sumcurve.reports.palette import GREY, look

BY_LOSS, BY_SCORE = "loss", "score"
_ROWS = 10


@dataclass(frozen=True)
class Listing:
    study: Study
    titles: Mapping[str, str]
    scores: pd.DataFrame
    metric: Metric
    field: str
    system: str
    level: tuple[str, float]
    order: str = BY_LOSS

    @property
    def is_noisy(self) -> bool:
        return self.level[0] != ORIGINAL

    @cached_property
    def places(self) -> int:
        return figures.places_for(self.metric, self.scores)

    @cached_property
    def losses(self) -> pd.DataFrame:
        losses = topic_losses(self.scores, self.system, *self.level, self.metric.direction)
        if self._is_by_loss:
            return losses
        is_rising = self.metric.higher_is_better
        return losses.sort_values("noisy", ascending=is_rising, kind="stable", ignore_index=True)

    @cached_property
    def topics(self) -> list[str]:
        return list(self.losses["topic"])

    @property
    def pages(self) -> range:
        return range(1, math.ceil(len(self.losses) / _ROWS) + 1)

    def page_of(self, topic: str) -> int:
        return self.topics.index(topic) // _ROWS + 1

    @property
    def heading(self) -> Html:
        name = markup.system_name(self.system, self.study.labels[self.system])
        place = self.study.plan.condition_label(*self.level)
        return join([name, f", {place}: the worst {'loss' if self._is_by_loss else 'score'} first"])

    @property
    def key(self) -> Html:
        seeds = self.study.plan.seeds_of(self.level[0])
        parts = [self.metric.title(self.field)]
        if self.is_noisy:
            parts.append(" on the original text → under the noise, and the change")
        if seeds > 1:
            parts.append(f". Each noisy score is the mean of {seeds} seeds, or draws of the noise")
        better = "Higher" if self.metric.higher_is_better else "Lower"
        return markup.caption(*parts, f". {better} is better.")

    def rows(self, page: int) -> dict[str, Html]:
        """By topic. A bar is grey where the noise did no harm."""
        sizes = self.losses["loss" if self._is_by_loss else "noisy"].fillna(0)
        widest, rows = sizes.abs().max() or 1, {}
        for row in self.losses[(page - 1) * _ROWS : page * _ROWS].itertuples():
            size = sizes[row.Index]
            colour = look(self.system).colour if size > 0 or not self._is_by_loss else GREY
            bar = tag("div.sc-bar", style=f"width:{abs(size) / widest:.1%};background:{colour}")
            scores = [row.original, row.noisy][: 1 + self.is_noisy]
            change = figures.signed(row.noisy - row.original, self.places)
            rows[row.topic] = tag(
                "div.sc-loss",
                self._name(row.topic),
                tag("span", " → ".join(figures.score(score, self.places) for score in scores)),
                tag("b", change * self.is_noisy),
                bar if size else tag("span"),
            )
        return rows

    def topic_heading(self, topic: str) -> Html:
        rank = f"{self.topics.index(topic) + 1:,} of {len(self.topics):,}, worst first"
        title = self.titles.get(topic)
        return join(
            [title or topic, " ", tag("span.sc-evidence", f"{topic} · " * bool(title), rank)]
        )

    @property
    def _is_by_loss(self) -> bool:
        return self.is_noisy and self.order == BY_LOSS

    def _name(self, topic: str) -> Html:
        title = self.titles.get(topic)
        return tag("span", title, tag("small", topic)) if title else tag("span", topic)
