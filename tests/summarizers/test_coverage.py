"""learned-coverage: its search against brute force, and each defence against noise."""

import json
from collections import Counter
from itertools import chain, pairwise, permutations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import fit_coverage
from summarizers import Budget
from summarizers.coverage import copies, model, search
from summarizers.coverage.concepts import find_concepts
from summarizers.coverage.system import OTHER_LANGUAGE, OTHER_STORIES
from summarizers.cpsum.training import learn_background
from summarizers.text.source import Source
from summarizers.text.words import words
from tests.summarizers.helpers import CHEIA, ELECTION, FLOOD, PLAIN, plain_sentences, run

NAME = "learned-coverage"
SHORT = Budget(words=30)
GENERAL = ["said", "people", "year", "time", "new", "day", "work", "good", "made", "first"]
FLOOD_SENTENCES = list(chain.from_iterable(FLOOD))


def chosen(documents, budget=SHORT, language="en", **given):
    sentences = list(chain.from_iterable(documents))
    return [sentences[index] for index in run(NAME, documents, budget, language, **given).indices]


def subject(name, size, chance):
    """Sentences on an invented subject: its own words, some much commoner, and two general ones."""
    own = [f"{name}x{n}" for n in range(300)]
    weights = [1 / rank for rank in range(3, 303)]
    return [
        " ".join(chance.choices(own, weights, k=8) + chance.sample(GENERAL, 2)) for _ in range(size)
    ]


def saved(folder, pairs, language="en"):
    learn_background(pairs, language).save(folder)
    return folder


def random_worth(concepts, seed):
    return search.Worth(*np.random.default_rng(seed).random((2, len(concepts))))


def literal_worth(texts, distinct, concepts, worth, budget):
    """Cut the summary at the budget, count each word and pair, and add up the series."""
    names = list(distinct.vocabulary)
    left, counts = budget.words or 1000, Counter()
    for text in texts:
        kept = text.split()[: max(left, 0)]
        counts.update([(word,) for word in kept] + list(pairwise(kept)))
        left -= len(text.split())
    total = 0
    for concept, ends in enumerate(zip(concepts.first, concepts.last, strict=True)):
        terms = tuple(names[end] for end in ends)[: 1 if concepts.is_word[concept] else 2]
        total += sum(worth.value[concept] * worth.decay[concept] ** k for k in range(counts[terms]))
    return total


budgets = st.one_of(
    st.integers(1, 14).map(lambda n: Budget(words=n)),
    st.integers(1, 4).map(lambda n: Budget(sentences=n)),
)


# Five sentences have at most ten subsets of one length, so a beam of ten holds them all.
@given(plain_sentences(max_size=5), budgets, st.integers(0, 99))
def test_a_beam_that_drops_nothing_equals_brute_force(sentences, budget, seed):
    distinct = Source([sentences], PLAIN).distinct
    concepts = find_concepts(distinct)
    worth = random_worth(concepts, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "WIDTH", 10)
        found = [distinct.texts[row] for row in search.choose(distinct, concepts, worth, budget)]
    size = min(budget.sentences or len(distinct), len(distinct))
    best = max(
        literal_worth(order, distinct, concepts, worth, budget)
        for order in permutations(distinct.texts, size)
    )
    assert len(set(found)) == len(found)
    assert literal_worth(found, distinct, concepts, worth, budget) == pytest.approx(best)


@pytest.mark.parametrize("budget", [Budget(words=600), Budget(sentences=60)])
def test_a_long_summary_is_filled_without_repeats(budget):
    summary = chosen([subject("a", 100, Random(0))], budget, PLAIN)
    assert len(summary) == len(set(summary)) == 60


def test_copies_and_order_change_nothing():
    chance = Random(0)
    noisy = [document + document[1:3] * 20 for document in reversed(FLOOD)]
    for document in noisy:
        chance.shuffle(document)
    assert chosen(noisy) == chosen(FLOOD)


def near_copies(sentence):
    """Each lacks one word and has another changed."""
    said = sentence.split()
    return [
        " ".join("the" if n == changed else word for n, word in enumerate(said) if n != lost)
        for lost, changed in permutations(range(0, len(said), 2), 2)
    ]


def test_near_copies_share_one_vote(monkeypatch):
    group = {FLOOD[1][1], *near_copies(FLOOD[1][1])}
    distinct = Source([[*group, FLOOD[0][0], FLOOD[2][3]]]).distinct
    votes = copies.votes(distinct)
    is_copy = np.array([text in group for text in distinct.texts])
    assert votes[is_copy].sum() == pytest.approx(1, abs=0.05)
    assert votes[~is_copy] == pytest.approx(1)
    monkeypatch.setattr(copies, "_BLOCK_CELLS", 5 * len(distinct))
    assert copies.votes(distinct) == pytest.approx(votes)


def test_near_copies_of_an_aside_do_not_bring_it_in():
    asides = near_copies(FLOOD[1][1])
    summary = chosen([document + asides[n::3] for n, document in enumerate(FLOOD)])
    assert set(summary) <= set(FLOOD_SENTENCES) - {FLOOD[1][1]}


def with_intruders(multiple):
    """Sixty sentences on one subject, and those mixed with eight on each of many others."""
    chance = Random(0)
    own = subject("a", 60, chance)
    others = [subject(f"b{n}", 8, chance) for n in range(60 * (multiple - 1) // 8)]
    mixed = list(chain(own, *others))
    chance.shuffle(mixed)
    return own, mixed


@pytest.mark.parametrize("multiple", [2, 5, 10])
def test_intruders_stay_out(multiple):
    own, mixed = with_intruders(multiple)
    assert set(chosen([mixed[n::5] for n in range(5)], Budget(words=100))) <= set(own)


def test_a_single_document_is_summarized_by_its_subject():
    summary = " ".join(chosen([FLOOD_SENTENCES]))
    assert "river Alder" in summary
    assert not {"baker", "football", "chess"} & set(words(summary))


def test_portuguese_words_are_stemmed_and_shown_as_written():
    summary = run(NAME, CHEIA, Budget(sentences=1), "pt")
    reasons = dict(summary.reasons[0])
    assert {"rio", "vila"} <= set(reasons)
    assert not {"o", "a", "da", "de"} & set(reasons)
    distinct = Source([["O rio inundou", "vai inundar"]], "pt").distinct
    assert find_concepts(distinct).word_count == 4


@pytest.mark.parametrize("kept", [0, 1])
def test_a_background_favours_what_its_summaries_keep(tmp_path, kept):
    rivals = ["Judges jailed smugglers", "Farmers planted barley"]
    folder = saved(tmp_path / "tiny", [(". ".join(rivals), rivals[kept])] * 10)
    assert chosen([rivals], Budget(sentences=1), background=folder) == [rivals[kept]]


def test_a_background_in_another_language_is_left_out_with_a_warning(tmp_path):
    folder = saved(tmp_path / "english", [(" ".join(FLOOD[0]), FLOOD[0][0])])
    summary = run(NAME, CHEIA, SHORT, "pt", background=folder)
    assert summary.warnings == [OTHER_LANGUAGE]
    assert summary.reasons == run(NAME, CHEIA, SHORT, "pt").reasons


@pytest.mark.parametrize("limit", [5, 20, 45])
def test_reasons_are_new_concepts_within_the_budget_likeliest_first(limit):
    summary = run(NAME, FLOOD, Budget(words=limit))
    assert len(summary.reasons) == len(summary.indices)
    for index, reasons in zip(summary.indices, summary.reasons, strict=True):
        said = FLOOD_SENTENCES[index].split()
        within = " ".join(words(" ".join(said[:limit])))
        limit -= len(said)
        phrases, chances = zip(*reasons, strict=True)
        assert all(f" {phrase} " in f" {within} " for phrase in phrases)
        assert 1 > chances[0] >= chances[-1] > 0
        assert list(chances) == sorted(chances, reverse=True)
    phrases = [phrase for reasons in summary.reasons for phrase, _ in reasons]
    assert len(phrases) == len(set(phrases))


def test_refitting_writes_weights_that_the_system_can_use(tmp_path, monkeypatch):
    chance = Random(0)
    topics = {name: [subject(name, 15, chance) for _ in range(2)] for name in "abcdefgh"}
    rows = [
        {"id": name, "documents": documents, "references": subject(name, 2, chance)}
        for name, documents in topics.items()
    ]
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("\n".join(map(json.dumps, rows)))
    folder = saved(tmp_path / "tiny", [(" ".join(d[0]), d[0][0]) for d in topics.values()])
    shipped = model.shipped()
    monkeypatch.setattr(model, "WEIGHTS", tmp_path / "weights.json")
    monkeypatch.setattr("sys.argv", ["fit_coverage", str(corpus), str(folder)])
    fit_coverage.main()
    fitted = json.loads(model.WEIGHTS.read_text())
    assert fitted.keys() == shipped.keys()
    monkeypatch.setattr(model, "shipped", lambda: fitted)
    assert "river" in " ".join(chosen(FLOOD))


def test_another_story_changes_nothing_but_is_reported():
    summary = run(NAME, [ELECTION[0], *FLOOD, ELECTION[1]], SHORT)
    assert [index - 4 for index in summary.indices] == run(NAME, FLOOD, SHORT).indices
    assert summary.warnings == [OTHER_STORIES]


def test_another_story_fills_a_budget_that_the_first_cannot():
    assert len(run(NAME, [ELECTION[0], *FLOOD]).indices) == 16
