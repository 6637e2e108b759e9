"""CPSum against the paper's equations 2 to 8, written out literally with fractions."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from summarizers import Budget, InputError, summarize
from summarizers.cpsum.background import open_background
from summarizers.cpsum.preferences import Preferences
from summarizers.cpsum.system import select
from summarizers.cpsum.training import first_pairs, learn_background
from summarizers.model_files import load_model, save_model
from summarizers.text.keys import bigram_keys, term_keys
from summarizers.text.source import Source


def texts(min_size, max_size):
    words = st.sampled_from(["ox", "elk", "owl", "bee"])
    return st.lists(words, min_size=min_size, max_size=max_size).map(" ".join)


backgrounds = st.lists(st.tuples(texts(2, 12), texts(0, 12)), min_size=1, max_size=8)
topics = st.lists(texts(1, 6), min_size=1, max_size=7)


def bigrams(text):
    return list(pairwise(text.split()))


def observations(pairs, a, b, context):
    """Equations 2 and 3."""
    count = 0
    for document, summary in pairs:
        remaining = Counter(bigrams(summary)) - Counter(context)
        count += a in set(bigrams(document)) & set(remaining) and b in (
            set(bigrams(document)) - set(remaining)
        )
    return count


def value(pairs, a, context):
    """Equations 4 and 8; None where nothing was observed."""
    chances = []
    for x in {x for document, _ in pairs for x in bigrams(document)}:
        wins, losses = observations(pairs, a, x, context), observations(pairs, x, a, context)
        if wins + losses:
            chances.append(Fraction(wins, wins + losses))
    return sum(chances) / len(chances) if chances else None


def brute_force(pairs, sentences, count, use_context=True, divisor="observed"):
    """Equations 5 to 7."""
    chosen = []

    def utility(sentence):
        context = [x for text in chosen for x in bigrams(text)] if use_context else []
        values = [value(pairs, x, context) for x in bigrams(sentence)]
        observed = [v for v in values if v is not None]
        size = len(observed) if divisor == "observed" else len(sentence.split())
        return sum(observed) / size if size else 0

    while len(chosen) < count and (remaining := sorted(set(sentences) - set(chosen))):
        chosen.append(max(remaining, key=utility))
    return chosen


@pytest.mark.parametrize("common_from", [1, 2, 100])
@given(backgrounds, texts(2, 10), st.lists(st.integers(0, 3), min_size=16, max_size=16))
@settings(max_examples=70)
def test_values_equal_the_equations_in_any_context(common_from, pairs, text, copies):
    objects = sorted(set(bigrams(text)))
    keys = np.concatenate([bigram_keys(term_keys(pair)) for pair in objects])
    context = list(Counter(dict(zip(objects, copies, strict=False))).elements())
    with patch("summarizers.cpsum.commons._LEAST_PAIRS", common_from):
        found = Preferences(learn_background(pairs), keys).values(np.array(copies[: len(objects)]))
    expected = [value(pairs, x, context) for x in objects]
    assert found.observed.tolist() == [v is not None for v in expected]
    assert found.importance.tolist() == pytest.approx([float(v or 0) for v in expected], abs=1e-12)


@given(backgrounds, topics, st.booleans(), st.sampled_from(["observed", "length"]))
def test_selection_equals_the_equations(pairs, sentences, context, divisor):
    source = Source([sentences])
    summary = select(source, Budget(sentences=4), learn_background(pairs), context, divisor)
    chosen = [sentences[index] for index in summary.indices]
    assert chosen == brute_force(pairs, sentences, 4, context, divisor)


@given(pairs=backgrounds, sentences=topics, count=st.integers(1, 8))
@settings(max_examples=30)
def test_a_stored_background_and_its_first_pairs_equal_the_equations(
    tmp_path_factory, pairs, sentences, count
):
    folder = tmp_path_factory.mktemp("models") / "news"
    learn_background(pairs).save(folder)
    for spec, used in (("", pairs), (f":pairs={count}", pairs[:count])):
        chosen = summarize(
            [sentences], f"cpsum:background=b{spec}", Budget(sentences=3), models={"b": folder}
        )
        assert chosen == brute_force(used, sentences, 3)


def test_training_in_many_chunks_and_blocks_changes_nothing(monkeypatch):
    chance = np.random.default_rng(0)
    pairs = [
        tuple(" ".join(f"w{n}" for n in chance.zipf(1.6, size)) for size in (60, 15))
        for _ in range(40)
    ]
    whole = learn_background(pairs)
    monkeypatch.setattr("summarizers.cpsum.training._CHUNK_PAIRS", 7)
    monkeypatch.setattr("summarizers.cpsum.tournament._BLOCK_OPERATIONS", 500)
    for other in (learn_background(pairs), first_pairs(learn_background(pairs + pairs[:9]), 40)):
        assert np.array_equal(other.left_pairs, whole.left_pairs)
        assert np.array_equal(other.score_opponents, whole.score_opponents)
        assert np.allclose(other.score_sums, whole.score_sums, rtol=1e-14)


def test_training_says_how_much_memory_a_large_background_needs_before_using_it(monkeypatch):
    monkeypatch.setattr("summarizers.cpsum.training._BYTES_AN_ENTRY", 1e9)
    stages = []
    learn_background([("a b c d e f", "a b")], progress=lambda stage, *_: stages.append(stage))
    assert "needs 6 GB of memory" in stages[0]


def test_a_chosen_sentences_words_lose_their_importance():
    pairs = [("storm hit town. cats sleep", "storm hit town")] * 60
    source = Source([["Storm hit town.", "Cats sleep, zzz."]])
    summary = select(source, Budget(sentences=2), learn_background(pairs), True, "observed")
    first, second = summary.importance
    assert first.values == [[1, 1, 1], [None] * 3, [None] * 3]
    assert second.values[0] == [0, 0, None]
    assert second.thin == [False, False, True]


def test_importance_is_given_for_each_word_of_a_language_without_spaces():
    sentence = "昨天晚上，河水上涨。"
    background = learn_background([(sentence, "昨天晚上河水")], "zh")
    summary = select(Source([[sentence]], "zh"), Budget(words=3), background, True, "observed")
    (importance,) = summary.importance
    assert "".join(importance.words) == sentence and len(importance.words) > 2
    assert importance.values[0][0] == 1 and importance.values[0][-1] == 0


def test_a_background_saved_without_its_commons_gives_the_same_summary(tmp_path, monkeypatch):
    monkeypatch.setattr("summarizers.cpsum.commons._LEAST_PAIRS", 3)
    chance = np.random.default_rng(0)
    lines = [" ".join(f"w{n}" for n in chance.zipf(1.6, 12)) for _ in range(70)]
    learn_background([(" ".join(lines[n : n + 3]), lines[n]) for n in range(60)]).save(
        tmp_path / "new"
    )
    manifest, arrays = load_model(tmp_path / "new", "cpsum")
    older = {name: array for name, array in arrays.items() if not name.startswith("common_")}
    save_model(tmp_path / "old", "cpsum", manifest.facts, older)
    new, old = (
        select(Source([lines[60:]]), Budget(sentences=4), open_background(folder), True, "observed")
        for folder in (tmp_path / "new", tmp_path / "old")
    )
    assert new == old and arrays["common_wins"].any()


def test_warns_when_the_background_knows_little_of_the_topic():
    article = " ".join(f"w{n}" for n in range(50))
    background = learn_background([(article, "w1 w2 w3")])

    def warnings(text):
        return select(Source([[text]]), Budget(words=9), background, True, "observed").warnings

    assert warnings(article) == []
    assert ["knows under" in warning for warning in warnings("quite other words")] == [True]


@pytest.mark.parametrize("name", ["model.json", "left_pairs.npy"])
def test_a_damaged_background_is_named(tmp_path, name):
    learn_background([("rain fell hard today", "rain fell")]).save(tmp_path / "news")
    path = tmp_path / "news" / name
    path.write_bytes(path.read_bytes()[:-3] + b"\x07\x07\x07")
    with pytest.raises(InputError, match=f"'news' is damaged: {name}"):
        summarize(["Rain fell."], "cpsum:background=news", models={"news": tmp_path / "news"})


def test_a_newer_model_format_is_refused(tmp_path):
    (tmp_path / "model.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="newer sumcurve"):
        open_background(tmp_path)


def test_an_interrupted_save_leaves_nothing(tmp_path, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        learn_background([("rain fell hard", "rain fell")]).save(tmp_path / "models" / "news")
    assert list((tmp_path / "models").iterdir()) == []
