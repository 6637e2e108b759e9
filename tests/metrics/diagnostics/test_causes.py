"""Worked examples of what changed in a summary, and of what `denoise` dropped."""

from pathlib import Path

import pytest

from sumcurve.backends.component import Workspace
from sumcurve.home import Home
from sumcurve.metrics.diagnostics.changes import Changes
from sumcurve.metrics.diagnostics.filtering import Filtering
from sumcurve.metrics.scorer import Subject
from sumcurve.noise.model import COPY, INJECTED, KEPT, NoisyTopic, Sentence
from sumcurve.summary import Summary
from summarizers.budget import Budget
from summarizers.spec import Spec

SOURCE = [" ".join(f"{letter}{n}" for n in range(10)) for letter in "abcde"]
A, B, C, D, E = (Sentence(text, KEPT, place) for place, text in enumerate(SOURCE))
FOREIGN = Sentence(" ".join(f"x{n}" for n in range(10)), INJECTED, None)


def copy(sentence):
    return sentence._replace(origin=COPY)


def scored(kind, passages, chosen, **detail):
    """The clean summary is A and B."""
    summary = Summary([passages[n].text for n in chosen], chosen, detail=detail)
    clean = Summary(SOURCE[:2], [0, 1])
    subject = Subject(summary, "en", [], [SOURCE], NoisyTopic([passages]), clean, Budget(words=20))
    found = kind(Spec("it"), Workspace(Home.current(), Path())).score(subject).numbers
    return {name: value for name, value in found.get("it", {}).items() if value}


@pytest.mark.parametrize(
    ("passages", "chosen", "expected"),
    [
        ([copy(B), C, copy(A), A, B], [0, 2], {}),
        ([A, copy(A), B], [0, 1], {"changed": 0.5, "repeated": 0.5}),
        ([FOREIGN, A, B], [0, 1], {"changed": 0.5, "injected": 0.5}),
        ([E, D, A, B, C], [0, 1], {"changed": 1, "shuffled": 1}),
        ([copy(E), E, D, A], [0, 2], {"changed": 1, "shuffled": 1}),
        ([E, D, A, B, C], [1, 2], {"changed": 0.5, "other": 0.5}),
        ([copy(E), A, B, E], [0, 1], {"changed": 0.5, "other": 0.5}),
        ([B, C, D], [0, 1], {"changed": 0.5, "other": 0.5}),
    ],
)
def test_words_that_the_clean_summary_lacks_are_split_by_cause(passages, chosen, expected):
    assert scored(Changes, passages, chosen) == expected


@pytest.mark.parametrize(
    ("dropped", "rightly"), [([1, 2], 2), ([0, 1], 2), ([0, 1, 2], 2), ([3], 0), ([3, 4], 1)]
)
def test_of_a_sentence_and_its_copies_any_one_may_stay(dropped, rightly):
    passages, rows = [A, copy(A), copy(A), B, FOREIGN], [[n, "why", None] for n in dropped]
    found = scored(Filtering, passages, [3], dropped=rows)
    assert found.pop("rightly", 0) == rightly
    assert found == {"sentences": 5, "added": 3, "dropped": len(dropped)}
    assert not scored(Filtering, passages, [3])
