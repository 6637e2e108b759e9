"""What every system in the registry must do."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumcurve.metrics.rouge.gauge import RecallGauge
from sumcurve.metrics.rouge.settings import parse_flags
from summarizers import Budget, InputError
from summarizers.cpsum.training import learn_background
from summarizers.registry import SYSTEMS
from summarizers.text.source import Source
from tests.summarizers.helpers import CHEIA, EVERYTHING, FLOOD, run

ROOT = Path(__file__).parents[2]
REFERENCES = {
    "en": "Heavy rain made the river Alder flood the old town, and the flood barrier failed.",
    "pt": "A chuva forte fez o rio Vouga inundar a vila.",
}
BUDGET = Budget(words=40)
BUDGETS = [Budget(words=1), BUDGET, Budget(sentences=1), Budget(sentences=3)]


def flat(documents):
    return [sentence for document in documents for sentence in document]


def named(wanted):
    return pytest.mark.parametrize("name", [name for name in SYSTEMS if wanted(SYSTEMS[name])])


every_system = named(lambda system: True)


@pytest.fixture(scope="module")
def backgrounds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backgrounds")
    for language, documents in {"en": FLOOD, "pt": CHEIA}.items():
        pairs = [(" ".join(document), REFERENCES[language]) for document in documents]
        learn_background(pairs, language).save(folder / language)
    return folder


def choose_with(backgrounds, spec, documents, budget=BUDGET, language="en", seed=0):
    system, given = SYSTEMS[spec.split(":")[0]], {}
    if system.is_oracle:
        given["gauge"] = RecallGauge([REFERENCES[language]], parse_flags("-n 2"), language)
    if system.name == "cpsum":
        given["background"] = backgrounds / language
    summary = run(spec, documents, budget, language, seed, **given)
    assert len(summary.reasons) in (0, len(summary.indices))
    return summary.indices


@pytest.fixture(scope="module")
def choose(backgrounds):
    return lambda *arguments, **options: choose_with(backgrounds, *arguments, **options)


def assert_meets_budget(name, documents, budget, indices):
    sentences = flat(documents)
    assert indices
    assert all(type(index) is int and 0 <= index < len(sentences) for index in indices)
    assert len(set(indices)) == len(indices)
    lengths = [len(sentences[index].split()) for index in indices]
    assert not budget.is_reached(words=sum(lengths[:-1]), sentences=len(indices) - 1)
    available = len(set(sentences) if SYSTEMS[name].content_only else sentences)
    is_reached = budget.is_reached(words=sum(lengths), sentences=len(indices))
    assert is_reached or len(indices) == available


@every_system
@pytest.mark.parametrize(("language", "documents"), [("en", FLOOD), ("pt", CHEIA)])
def test_stops_just_when_the_budget_is_reached(choose, name, language, documents):
    for budget in [*BUDGETS, Budget(words=10_000), EVERYTHING]:
        assert_meets_budget(name, documents, budget, choose(name, documents, budget, language))


words = st.sampled_from(["the", "it", "river", "rivers", "town", "Rain", "avó", "7", "...", "水"])
sentences = st.lists(words, min_size=1, max_size=14).map(" ".join)
topics = st.lists(sentences, min_size=1, max_size=6).flatmap(
    lambda pool: st.lists(
        st.lists(st.sampled_from(pool), min_size=1, max_size=4), min_size=1, max_size=6
    )
)
budgets = st.one_of(
    st.builds(Budget, words=st.integers(1, 80)), st.builds(Budget, sentences=st.integers(1, 9))
)


@every_system
@settings(max_examples=25)
@given(documents=topics, budget=budgets)
def test_any_budget_on_any_topic(choose, name, documents, budget):
    assert_meets_budget(name, documents, budget, choose(name, documents, budget))


@every_system
@pytest.mark.parametrize(
    "sentences",
    [
        [" ".join(f"word{i}" for i in range(length)) + "." for length in (3, 40, 90)],
        ["It is.", "So it was."],
        ["Rain fell."],
        ["...", "?!"],
        ["Rain fell."] * 3,
    ],
    ids=["3, 40 and 90 words", "stop words", "one sentence", "no words", "only copies"],
)
def test_awkward_topics_get_a_summary(choose, name, sentences):
    budget = Budget(words=20)
    assert_meets_budget(name, [sentences], budget, choose(name, [sentences], budget))


@named(lambda system: system.name not in ("random", "lead"))
def test_three_sentences_get_a_real_ranking(choose, name):
    # The stray sentence comes first both by position and by text, so a tie would choose it.
    document = [
        "A baker was there for most of it, as he is now.",
        "Heavy rain made the river Alder flood the old town again.",
        "The river Alder will flood the old town after heavy rain.",
    ]
    assert choose(name, [document], Budget(sentences=1)) in ([1], [2])


COPIES = [[*["The river flooded the town."] * 3, "Roads shut.", "The town hall stayed dry."]]


@every_system
def test_each_copy_has_its_own_index(choose, name):
    expected = [0, 3, 4] if SYSTEMS[name].content_only else [0, 1, 2, 3, 4]
    assert sorted(choose(name, COPIES, EVERYTHING)) == expected


@every_system
def test_dedupe_gives_the_summary_of_the_first_occurrences(choose, name):
    noisy = [[*document, *[FLOOD[0][1]] * 4, document[0]] for document in FLOOD]
    indices = choose(f"{name}:dedupe=true", noisy)
    expected = [flat(FLOOD)[index] for index in choose(name, FLOOD)]
    assert indices == [flat(noisy).index(sentence) for sentence in expected]


@named(lambda system: system.ignores_position)
def test_shuffling_changes_nothing(choose, name):
    # Mirror-image sentences tie exactly, which tempts a system to go by position.
    twins = ["Zorp blick quem.", "Zorp blick vurn."]
    documents = [[*FLOOD[0], *twins], [*FLOOD[1], FLOOD[0][0]], FLOOD[2]]
    for budget in (BUDGET, EVERYTHING):
        expected = [flat(documents)[index] for index in choose(name, documents, budget)]
        for seed in range(3):
            moved = [random.Random(seed).sample(each, len(each)) for each in documents]
            assert [flat(moved)[index] for index in choose(name, moved, budget)] == expected


@named(lambda system: system.content_only)
def test_copies_change_nothing(choose, name):
    noisy = [[*[FLOOD[2][3]] * 5, *document] for document in FLOOD]
    expected = [flat(FLOOD)[index] for index in choose(name, FLOOD)]
    assert [flat(noisy)[index] for index in choose(name, noisy)] == expected


@named(lambda system: system.name != "random")
def test_only_random_heeds_the_seed(choose, name):
    assert choose(name, FLOOD, seed=1) == choose(name, FLOOD, seed=2)


def all_choices(backgrounds):
    return [choose_with(Path(backgrounds), name, FLOOD, EVERYTHING) for name in SYSTEMS]


def test_another_process_makes_the_same_choices(backgrounds):
    code = "import sys, tests.summarizers.test_contract as t; print(t.all_choices(sys.argv[1]))"
    child = subprocess.run(
        [sys.executable, "-c", code, backgrounds],
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert child.stdout.strip() == str(all_choices(backgrounds))


@every_system
def test_an_empty_topic_is_refused(choose, name):
    with pytest.raises(InputError, match="no text"):
        choose(name, [[]])


@named(lambda system: system.max_sentences)
def test_too_many_sentences_are_refused_before_any_analysis(name):
    system = SYSTEMS[name]
    source = Source([[f"Sentence {number}." for number in range(system.max_sentences + 1)]])
    with pytest.raises(InputError, match=f"{name} takes at most {system.max_sentences:,} distinct"):
        system.run(source, BUDGET, {})
    assert "terms" not in vars(source.distinct)


def test_the_limit_counts_distinct_sentences():
    limited = replace(SYSTEMS["lead"], max_sentences=3)
    assert len(limited.run(Source(COPIES), EVERYTHING, {}).indices) == 5
