"""Overlaps against a recomputation that numbers the source's words before the noise."""

from random import Random

import pytest

from sumcurve.attribution import attribute
from sumcurve.metrics.diagnostics.tracing import Attributed, overlaps
from sumcurve.noise.model import COPY, EDITED, INJECTED, KEPT, Sentence
from sumcurve.noise.registry import perturb
from sumcurve.summary import Summary
from sumcurve.topic import Topic

# So few that most short passages occur more than once.
VOCABULARY = ["river", "town", "rose", "the", "water", "bridge"]


def extract(sentences, indices):
    summary = Summary([sentences[index].text for index in indices], list(indices))
    return Attributed(summary.sentences, attribute(summary, [], "en"), sentences)


def written(lines, sentences):
    return Attributed(lines, attribute(Summary(lines), sentences, "en"), sentences)


def numbered(sentences):
    """Each passage's words, by counting along the text. No passage may be lost whole."""
    found, start = [], 0
    for sentence in sentences:
        size = len((sentence.restored or sentence.text).split())
        found.append(set(range(start, start := start + size)))
    return found, start


@pytest.mark.parametrize(
    ("noise", "level"),
    [("speech", 0.5), ("boundary-errors", 0.8), ("boundary-errors", 2), ("word-errors", 0.2),
     ("ocr", 0.1)],
)  # fmt: skip
def test_shared_words_are_those_at_the_same_places_of_the_source(noise, level):
    checked = 0
    for seed in range(60):
        chance = Random(seed)
        lines = [
            f"{' '.join(chance.choices(VOCABULARY, k=chance.randint(4, 12))).capitalize()} n{n}."
            for n in range(10)
        ]
        topic = Topic("t", [lines[:6], lines[6:]], [])
        clean, noisy = (perturb(topic, *at, seed).sentences for at in [("none", 0), (noise, level)])
        (before, size), (after, noisy_size) = numbered(clean), numbered(noisy)
        if size != noisy_size:
            continue
        ours, theirs = chance.sample(range(10), 4), chance.sample(range(len(noisy)), 4)
        found = overlaps(extract(clean, ours), extract(noisy, theirs), "en")
        sides = [before[n] for n in ours], [after[n] for n in theirs]
        for own, other, result in zip(sides, reversed(sides), found, strict=True):
            expected = [(len(each), len(each & set().union(*other))) for each in own]
            assert [overlap[:2] for overlap in result] == expected
        checked += 1
    assert checked > 40


def test_a_copy_is_its_original_and_two_halves_are_no_repeat():
    clean = [Sentence("The river rose fast.", KEPT, 0), Sentence("Roads shut.", KEPT, 1)]
    noisy = [
        Sentence("The liver rose fast.", COPY, 0),
        clean[0],
        Sentence("Buy now.", INJECTED, None),
        Sentence("Roads", EDITED, 1),
        Sentence("shut.", EDITED, 1),
    ]
    before, after = overlaps(extract(clean, [0]), extract(noisy, range(5)), "en")
    assert before == [(4, 4, 0, 2)]
    assert after == [(4, 4, 0, 1), (4, 4, 1, 1), (2, 0, 0, 0), (1, 0, 0, 0), (1, 0, 0, 0)]


def test_written_summaries_share_their_stems():
    source = [Sentence("The river flooded the town on Monday.", KEPT, 0)]
    one = written(["A river floods the town.", "Nobody drowned."], source)
    other = written(["The towns were flooded by rain."], source)
    before, after = overlaps(one, other, "en")
    assert [overlap[:2] for overlap in before + after] == [(3, 2), (2, 0), (3, 2)]
