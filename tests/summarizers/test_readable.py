"""learned-coverage with `readable=true`: whole sentences, in order, that do not dangle."""

from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizers import Budget, summarize
from summarizers.coverage import search
from summarizers.coverage.concepts import find_concepts
from summarizers.coverage.dangling import leanings
from summarizers.coverage.system import OVER_BUDGET
from summarizers.text.source import Source
from tests.summarizers.helpers import FLOOD, PLAIN, plain_sentences, run
from tests.summarizers.test_coverage import literal_worth, random_worth

READABLE = "learned-coverage:readable=true"
ARTICLE = [
    "Spring came late to the valley this year.",
    "The mayor of Marlow, Ines Hartley, resigned on Friday over the failed flood barrier.",
    "She said that the failed flood barrier in Marlow was the fault of the town council.",
    "Hartley had ignored warnings that the flood barrier in Marlow needed repairs.",
    "But the town council of Marlow blamed the mayor for the failed flood barrier.",
    "The flood barrier failed on Monday, and the river covered the old town.",
    '"The flood barrier failed the town of Marlow and the council," he said.',
    "Repairs will cost the town council about two million pounds.",
]


def leaning(text, language="en"):
    source = Source([[*ARTICLE, text]], language)
    return leanings(source)[source.rows[-1]]


@pytest.mark.parametrize(
    "text",
    [
        "He said the barrier had failed at dawn.",
        "On Monday night, however, the barrier failed.",
        "In this case the barrier failed at dawn.",
        "After the flood his house stood empty.",
        "In early June, his office stood empty.",
        "Ten people died in Marlow on Monday, she said.",
        '"We did all that we could for the town."',
        'Nobody could have known about the barrier," the mayor said.',
        "and the barrier failed at dawn on Monday.",
        "Flood barrier fails in Marlow at dawn",
        "Why did the barrier fail at dawn?",
    ],
)
def test_sentences_that_dangle(text):
    assert leaning(text).dangles


@pytest.mark.parametrize(
    "text",
    [
        "Ines Hartley said that she would resign on Friday.",
        '"We failed him and the town," said Ines Hartley.',
        "400 people spent the night in a school.",
        "Ines Hartley has left the town, her lawyer said.",
        "(Reuters) - The barrier failed at dawn on Monday.",
    ],
)
def test_sentences_that_stand_alone(text):
    assert leaning(text)[:2] == (False, set())


def test_portuguese_has_its_own_cues():
    assert leaning("Ele disse que o dique falhou de madrugada.", "pt").dangles
    assert not leaning("O dique do rio falhou de madrugada.", "pt").dangles


def test_a_surname_needs_its_introduction_but_a_town_does_not():
    assert leaning("Hartley left Marlow on Saturday by train.").needs == {"Hartley"}
    assert "Hartley" in leaning("Police questioned Ines Hartley on Saturday.").introduces


@pytest.mark.parametrize("limit", range(8, 90, 4))
def test_whole_sentences_in_order_within_the_budget(limit):
    chosen = run(READABLE, [ARTICLE], Budget(words=limit)).indices
    assert 0 < sum(len(ARTICLE[index].split()) for index in chosen) <= limit
    assert chosen == sorted(chosen)
    assert all(index - 1 in chosen for index in {2, 4, 6} & set(chosen))
    assert 3 not in chosen or 1 in chosen


@pytest.mark.parametrize("count", range(1, 9))
def test_a_budget_in_sentences_is_met(count):
    assert len(run(READABLE, [ARTICLE], Budget(sentences=count)).indices) == count


def test_each_document_keeps_its_order_and_stays_together():
    chosen = run(READABLE, FLOOD, Budget(words=70)).indices
    first = chosen[0] // 4
    assert len(chosen) > 3
    assert chosen == sorted(chosen, key=lambda index: (index // 4 != first, index))


def test_a_budget_that_no_sentence_fits_gives_one_with_a_warning():
    summary = run(READABLE, [ARTICLE], Budget(words=3))
    assert (len(summary.indices), summary.warnings) == (1, [OVER_BUDGET])


def test_a_transcript_without_capitals_gets_a_summary():
    spoken = [text.lower().rstrip(".") for text in chain.from_iterable(FLOOD)]
    assert 25 < len(" ".join(summarize([spoken], READABLE, Budget(words=45))).split()) <= 45


@given(plain_sentences(max_size=5), st.integers(6, 14), st.integers(0, 99))
def test_the_search_for_whole_sentences_equals_brute_force(sentences, limit, seed):
    distinct, budget = Source([sentences], PLAIN).distinct, Budget(words=limit)
    concepts = find_concepts(distinct)
    worth = random_worth(concepts, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "WIDTH", 10)
        rows = search.choose(distinct, concepts, worth, budget, np.ones(len(distinct), dtype=bool))
    subsets = chain.from_iterable(combinations(distinct.texts, size) for size in range(1, 6))
    values = {
        frozenset(texts): literal_worth(texts, distinct, concepts, worth, budget)
        for texts in subsets
        if len(" ".join(texts).split()) <= limit
    }
    found = frozenset(distinct.texts[row] for row in rows)
    assert values[found] == pytest.approx(max(values.values()))


texts = st.sampled_from([*ARTICLE, "...", "It is.", "水", "and so"])
budgets = st.builds(Budget, words=st.integers(1, 60)) | st.builds(
    Budget, sentences=st.integers(1, 5)
)


@given(st.lists(st.lists(texts, min_size=1, max_size=6), min_size=1, max_size=3), budgets)
def test_any_text_gets_a_summary_without_repeats(documents, budget):
    chosen = summarize(documents, READABLE, budget)
    assert 0 < len(chosen) == len(set(chosen)) <= (budget.sentences or 99)
    assert len(chosen) == 1 or len(" ".join(chosen).split()) <= (budget.words or 999)
