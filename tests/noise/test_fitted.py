"""A fitted noise is held to made-up recognisers whose habits are known, and to a real one."""

import json
import re
from dataclasses import replace
from itertools import pairwise
from operator import lt
from random import Random
from statistics import fmean

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus
from sumcurve.home import Home
from sumcurve.library.prediction import predictions
from sumcurve.noise.detokenizing import detokenized
from sumcurve.noise.fitted.applying import perturb
from sumcurve.noise.fitted.fitting import fit
from sumcurve.noise.spoken import spoken
from sumcurve.noise.twins import Pair
from sumcurve.topic import Topic
from summarizers import Budget

NEW = Topic(
    "new",
    [["The fee rose 12% in 2019, said Okonkwo.", "Only 340 people came to Tromsø that week."]],
    [],
)


@pytest.fixture(scope="module")
def papers():
    return list(map(detokenized, aclsum_topics()[:24]))


def fitted(topics, rewrite):
    """`rewrite` takes a document's sentences and a source of chance."""
    return fit([Pair(topic, rewritten(topic, rewrite)) for topic in topics])


def rewritten(topic, rewrite):
    chance = Random(topic.id)
    return replace(topic, documents=[rewrite(document, chance) for document in topic.documents])


def word_by_word(change):
    def rewrite(document, chance):
        changed = (" ".join(change(word, chance) for word in text.split()) for text in document)
        return [" ".join(text.split()) for text in changed if text.strip()]

    return rewrite


def drawn(topic, model, level=1, seed=0):
    return perturb(topic, level, Random(seed), model)


def error_rate(topics, model, level):
    said = [spoken(" ".join(topic.sentences)) for topic in topics]
    noisy = [drawn(topic, model, level, seed) for seed, topic in enumerate(topics)]
    rate = jiwer.wer(said, [spoken(" ".join(each.flat_texts)) for each in noisy])
    assert fmean(each.achieved["word error rate"] for each in noisy) == pytest.approx(
        rate, abs=0.02
    )
    return rate


def test_level_1_has_the_observed_errors_and_other_levels_scale_them(papers):
    model = fitted(papers[:10], word_by_word(lambda w, chance: w if chance.random() > 0.15 else ""))
    rates = [error_rate(papers[10:], model, level) for level in (0.5, 1, 2)]
    assert rates == pytest.approx([0.075, 0.15, 0.3], rel=0.15)


def test_it_learns_which_word_is_heard_for_which(papers):
    model = fitted(papers[:10], word_by_word(lambda word, _: "off" if word == "of" else word))
    heard = " ".join(drawn(papers[12], model).flat_texts).split()
    said = " ".join(papers[12].sentences).split()
    assert heard.count("off") >= 0.8 * said.count("of") > 10


def test_names_are_missed_as_often_as_in_the_pairs_even_those_never_seen(papers):
    def lose_names(document, _):
        return [re.sub(r"(?<=[ (])[A-Z][A-Za-z]+\b(?!-)", "uh", text) for text in document]

    model = fitted(papers[:10], lose_names)
    texts = [" ".join(drawn(NEW, model, seed=seed).flat_texts) for seed in range(50)]
    assert sum("Okonkwo" in text for text in texts) < 15
    assert sum("people" in text for text in texts) > 45


@pytest.mark.parametrize("run", [1, 5])
def test_errors_come_in_bursts_only_if_they_did_in_the_pairs(papers, run):
    def garble(document, chance):
        left = 0

        def change(word, _):
            nonlocal left
            left = left or run * (chance.random() < 0.1 / run)
            is_wrong, left = left > 0, max(left - 1, 0)
            return "uh" if is_wrong else word

        return word_by_word(change)(document, chance)

    model = fitted(papers[:10], garble)
    heard = [
        w for topic in papers[10:] for w in spoken(" ".join(drawn(topic, model).flat_texts)).split()
    ]
    after_an_error = fmean(second == "uh" for first, second in pairwise(heard) if first == "uh")
    assert after_an_error < 0.2 if run == 1 else after_an_error > 0.5


def test_it_learns_insertions(papers):
    model = fitted(papers[:10], word_by_word(lambda w, c: f"{w} and" if c.random() < 0.1 else w))
    said, heard = (
        " ".join(t).split() for t in (papers[12].sentences, drawn(papers[12], model).flat_texts)
    )
    assert len(heard) / len(said) == pytest.approx(1.1, abs=0.04)


def test_it_learns_case_punctuation_and_numbers_in_words():
    clean = [f"In May, sales rose {n}% at Alder Mill." for n in (3, 7, 8, 9)]
    noisy = [
        f"IN MAY SALES ROSE {n} PER CENT AT ALDER MILL" for n in ("THREE", "SEVEN", "EIGHT", "NINE")
    ]
    model = fit([Pair(Topic("t", [clean], []), Topic("t", [noisy], []))])
    assert drawn(NEW, model).flat_texts == [
        "THE FEE ROSE TWELVE PER CENT IN TWENTY NINETEEN SAID OKONKWO",
        "ONLY THREE HUNDRED AND FORTY PEOPLE CAME TO TROMSØ THAT WEEK",
    ]


def test_another_way_to_say_a_number_is_no_error_and_money_follows_its_amount():
    clean = [f"In 2020 we made ${n} million." for n in (3, 7, 8, 9)]
    noisy = [
        f"in two thousand twenty we made {n} million dollars"
        for n in ("three", "seven", "eight", "nine")
    ]
    model = fit([Pair(Topic("t", [clean], []), Topic("t", [noisy], []))])
    assert model.class_rates["number"] == 0
    new = Topic("new", [["It cost $40 billion."]], [])
    assert drawn(new, model).flat_texts == ["it cost forty billion dollars"]


def test_it_learns_numbers_in_digits():
    clean = [f"Take {n} drops a day." for n in ("twenty", "thirty five", "twelve", "forty")]
    noisy = [f"Take {n} drops a day." for n in (20, 35, 12, 40)]
    model = fit([Pair(Topic("t", [clean], []), Topic("t", [noisy], []))])
    new = Topic("new", [["She is sixty four now.", "It cost 20 million."]], [])
    assert drawn(new, model).flat_texts == ["She is 64 now.", "It cost 20 million."]


def fitted_on(clean, noisy):
    return fit([Pair(Topic("t", [clean], []), Topic("t", [noisy], []))])


def test_a_fraction_of_millions_that_was_heard_rightly_is_no_error():
    clean = [f"We made 2.{n} million." for n in (3, 7, 8)]
    noisy = [f"we made two point {n} million" for n in ("three", "seven", "eight")]
    assert fitted_on(clean, noisy).class_rates[""] == 0


def test_numbers_that_were_only_written_otherwise_or_stood_in_codes_keep_their_value():
    clean = [f"Send {n} vans with {n},500 kits of RX-{n}0." for n in range(1, 9)] * 4
    words = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
    noisy = [f"Send {w} vans with {n}500 kits of wrecks {n}1." for n, w in enumerate(words, 1)] * 4
    model, new = fitted_on(clean, noisy), Topic("new", [["Send 64 vans."]], [])
    heard = {text for seed in range(30) for text in drawn(new, model, seed=seed).flat_texts}
    assert "Send sixty four vans." in heard
    assert all("sixty four" in text or "64" in text for text in heard)


def test_a_number_of_several_words_is_lost_as_a_whole_if_it_was_in_the_pairs():
    clean = [f"we sold {n} hundred twenty nine of them" for n in ("two", "five", "six")] * 20
    noisy = [text if n % 4 else "we sold of them" for n, text in enumerate(clean)]
    noisy = [text.replace("sold", "sell") if n % 2 else text for n, text in enumerate(noisy)]
    model = fitted_on(clean, noisy)
    assert model.number_burstiness > 0.9 > 0.5 > model.burstiness


def test_it_learns_where_passages_break_and_what_they_repeat(papers):
    def overlapping_windows(document, _):
        words = spoken(" ".join(document)).split()
        return [" ".join(words[max(n - 2, 0) : n + 9]) for n in range(0, len(words), 9)]

    model = fitted(papers[:10], overlapping_windows)
    passages = [text.split() for text in drawn(papers[12], model).flat_texts]
    assert fmean(map(len, passages)) == pytest.approx(11, abs=1.5)
    assert fmean(first[-2:] == second[:2] for first, second in pairwise(passages)) > 0.9


def test_a_scanners_confusions_carry_over_to_words_never_seen(papers):
    model = fitted(papers[:10], word_by_word(lambda word, _: word.replace("m", "rn")))
    new = Topic("new", [["The marmalade and the hammock were damp."]], [])
    heard = {
        w for seed in range(60) for w in spoken(drawn(new, model, 3, seed).flat_texts[0]).split()
    }
    wrong = heard - set(spoken(new.sentences[0]).split())
    assert {"darnp", "rnarmalade", "marrnalade"} <= wrong


@pytest.fixture(scope="module")
def rough(papers):
    def change(word, chance):
        return chance.choice([word, word, word.upper(), "", f"{word} the", word[::-1], "«7»"])

    return fitted(papers[:3], word_by_word(change))


@given(
    documents=st.lists(
        st.lists(st.text("aB 9$%.-é字", min_size=1).filter(str.strip), min_size=1, max_size=3),
        min_size=1,
        max_size=2,
    ),
    level=st.floats(0.1, 10),
)
def test_any_text_gives_whole_sentences_that_trace_to_their_source(rough, documents, level):
    topic = Topic("t", [[" ".join(text.split()) for text in each] for each in documents], [])
    noisy = drawn(topic, rough, level)
    assert noisy == drawn(topic, rough, level)
    for sentence in noisy.sentences:
        assert sentence.text.strip() and 0 <= sentence.source < len(topic.sentences)


@pytest.fixture
def files(papers, tmp_path):
    """Writes some papers to a file, and gives its path."""

    def write(name, topics, ids=None):
        rows = (
            {"id": topic_id, "documents": topic.documents}
            for topic_id, topic in zip(ids or [t.id for t in topics], topics, strict=True)
        )
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
        return tmp_path / name

    return write


@pytest.fixture
def heard(papers):
    change = word_by_word(lambda word, chance: word.lower() if chance.random() > 0.2 else "uh")
    return [rewritten(topic, change) for topic in papers[:6]]


def test_a_trained_noise_is_checked_and_then_runs_on_any_corpus(
    sumcurve, towns, files, papers, heard
):
    trained = sumcurve(
        "train", "noise", "ours", files("a.jsonl", papers[:6]), files("b.jsonl", heard)
    )
    assert trained.code == 0 and "Checked on 6 held-out pairs" in trained.out
    assert re.search(r"stability goes from 1\.000 to 0\.\d+ on the real text", trained.out)
    assert "holds words of your texts" in trained.out
    assert sumcurve("run", "towns", "--system", "lead", "--noise", "ours=0.5,2").code == 0
    inputs = list(map(json.loads, sumcurve("export", 1, "--format", "inputs").out.splitlines()))
    fillers = {
        level: sum(str(row["documents"]).count(" uh") for row in inputs if row["level"] == level)
        for level in (0, 0.5, 2)
    }
    assert 0 == fillers[0] < fillers[0.5] < fillers[2]
    assert "Did you mean 'ours'?" in sumcurve("run", "towns", "--noise", "our=20").err


def test_a_topic_is_as_hard_at_every_level(sumcurve, files, papers):
    def mishear(share):
        return word_by_word(lambda word, chance: "uh" if chance.random() < share else word)

    heard = [
        rewritten(topic, mishear(0.3 if n % 2 else 0.04)) for n, topic in enumerate(papers[:6])
    ]
    sumcurve("train", "noise", "ours", files("a.jsonl", papers[:6]), files("b.jsonl", heard))
    sumcurve("run", "aclsum", "--topics", 12, "--system", "lead", "--noise", "ours=1,2")
    inputs = list(map(json.loads, sumcurve("export", 1, "--format", "inputs").out.splitlines()))
    once, twice = (
        [str(row["documents"]).count(" uh") for row in inputs if row["level"] == level]
        for level in (1, 2)
    )
    assert len(once) == 12 and all(map(lt, once, twice))


def test_shifted_ids_are_refused_for_training_and_for_a_variant(sumcurve, files, papers, heard):
    ids = [topic.id for topic in papers[:6]]
    clean, shifted = files("a.jsonl", papers[:6]), files("b.jsonl", heard, ids[1:] + ids[:1])
    for name, path in (("a", clean), ("b", shifted)):
        assert sumcurve("corpus", "add", name, path, "--no-references").code == 0
    for command in (
        ["train", "noise", "ours", clean, shifted],
        ["run", "a", "--system", "lead", "--variant", "asr=b"],
    ):
        refused = sumcurve(*command)
        named = re.findall(r"its '(.*?)' has the text of '(.*?)'", refused.err)
        assert refused.code == 1 and named
        assert all(ids[ids.index(wrong) - 1] == right for wrong, right in named)


def test_unrelated_or_equal_pairs_are_refused(sumcurve, files, papers, heard):
    clean, ids = files("a.jsonl", papers[:3]), [topic.id for topic in papers[:3]]
    stranger = files("b.jsonl", [*heard[:2], papers[20]], ids)
    assert (
        f"no version of the clean text for '{ids[2]}'"
        in sumcurve("train", "noise", "n", clean, stranger).err
    )
    assert "no noise to learn" in sumcurve("train", "noise", "n", clean, clean).err
    assert (
        "none in common"
        in sumcurve("train", "noise", "n", clean, files("c.jsonl", papers[5:7])).err
    )
    assert "built-in noise" in sumcurve("train", "noise", "speech", clean, stranger).err


def test_ten_calls_predict_a_real_recogniser_on_the_others(shared, home):
    options = ReadOptions(no_references=True)
    files = (shared / "earnings" / name for name in ("manual.jsonl", "amazon.jsonl"))
    pairs = list(map(Pair, *(read_corpus(file, options).topics for file in files)))
    model = fit(pairs[:10])
    cases = [
        (pair, [perturb(pair.clean, 1, Random(f"{pair.clean.id} {n}"), model) for n in range(3)])
        for pair in pairs[10:]
    ]
    found = predictions(Home(home), cases, Budget(words=100))
    assert {each.metric: each.is_close for each in found} == {
        "unsupported": True,
        "stability": True,
    }
