import json
import re
from collections import Counter
from itertools import accumulate
from statistics import fmean

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.corpora.reading import read_corpus
from sumcurve.noise.adding import similarity as similarity_module
from sumcurve.noise.detokenizing import detokenized
from sumcurve.noise.model import COPY, EDITED, INJECTED, KEPT
from sumcurve.noise.packing import pack_input, unpack_input
from sumcurve.noise.registry import NOISES, parse_noise, perturb
from sumcurve.noise.spoken import spoken
from sumcurve.topic import Topic
from summarizers import InputError
from summarizers.text.source import Source
from tests.support import TOWNS

DONORS = [Topic("other", [["Bees make honey.", "Owls hunt at night.", "Salt melts ice."]], [])]
words = st.sampled_from(["river", "Town", "rose,", "the", "9", "avô", "-", "wall.", "é", "水"])
sentences = st.lists(words, min_size=1, max_size=8).map(" ".join)
documents = st.lists(st.lists(sentences, min_size=1, max_size=5), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def papers():
    return list(map(detokenized, aclsum_topics()[:12]))


def running_text(documents):
    return [" ".join(document) for document in documents]


def real_words(documents):
    return [spoken(text) for text in running_text(documents)]


@pytest.mark.parametrize("name", NOISES)
@given(documents=documents, seed=st.integers(0, 3), pick=st.integers(0, 3))
def test_every_noise_is_repeatable_and_says_where_sentences_came_from(name, documents, seed, pick):
    topic, levels = Topic("t", documents, ["x"]), NOISES[name].default_levels
    noisy = perturb(topic, name, levels[pick % len(levels)], seed, DONORS)
    assert noisy == perturb(topic, name, levels[pick % len(levels)], seed, DONORS)
    assert noisy.achieved and (noisy.sentences or name in ("speech", "word-errors"))
    assert len(noisy.documents) == len(documents) or name == "other-stories"
    originals = perturb(topic, "none", 0, 0).flat_texts
    for sentence in noisy.sentences:
        assert sentence.text.strip() and "\n" not in sentence.text
        assert sentence.origin in (KEPT, COPY, EDITED, INJECTED)
        assert (sentence.source is None) == (sentence.origin == INJECTED)
        if sentence.origin == KEPT:
            assert sentence.text == originals[sentence.source]
    stored = pack_input(noisy, topic.sentences)
    assert unpack_input(stored, topic.sentences).documents == noisy.documents


@pytest.mark.parametrize("name", ["oversample", "near-duplicate", "off-topic"])
@pytest.mark.parametrize("multiple", [1, 2.5, 5])
def test_growth_reaches_its_size_and_keeps_every_original(papers, name, multiple):
    topic = papers[0]
    noisy = perturb(topic, name, multiple, 0, papers)
    assert len(noisy.sentences) == pytest.approx(multiple * len(topic.sentences), abs=0.5)
    assert noisy.achieved["size multiple"] == len(noisy.sentences) / len(topic.sentences)
    kept = [sentence.text for sentence in noisy.sentences if sentence.origin == KEPT]
    assert sorted(kept) == sorted(topic.sentences) and kept != topic.sentences
    added = {sentence.text for sentence in noisy.sentences if sentence.origin != KEPT}
    assert (
        added <= set(topic.sentences) if name == "oversample" else not added & set(topic.sentences)
    )


@pytest.mark.parametrize("cells", [50, 10**6])
def test_oversampling_copies_what_a_literal_reading_of_the_paper_does(cells, monkeypatch):
    monkeypatch.setattr(similarity_module, "_BLOCK_CELLS", cells)
    monkeypatch.setattr(similarity_module, "_REMEMBERED_CELLS", cells)
    similarity_module._similarities.cache_clear()
    topic = read_corpus(TOWNS).topics[0]
    distinct = Source(topic.documents).distinct
    vectors = dict(zip(distinct.texts, distinct.vectors.toarray(), strict=True))
    terms = dict(zip(distinct.texts, map(set, distinct.terms), strict=True))

    def similarity(a, b):
        return (vectors[a] @ vectors[b] + len(terms[a] & terms[b]) / len(terms[a] | terms[b])) / 2

    collection = list(topic.sentences)
    while len(collection) < 3 * len(topic.sentences):
        sums = {a: round(sum(similarity(a, b) for b in collection), 9) for a in distinct.texts}
        collection.append(min(sums, key=sums.get))
    noisy = perturb(topic, "oversample", 3, 0)
    assert Counter(sentence.text for sentence in noisy.sentences) == Counter(collection)
    pairs = [similarity(a, b) for n, a in enumerate(collection) for b in collection[:n]]
    assert noisy.achieved["mean similarity"] == pytest.approx(fmean(pairs))


@pytest.mark.parametrize("rate", [0.05, 0.165, 0.4, 0.8])
def test_the_word_error_rate_is_within_a_point_by_jiwer(papers, rate):
    for topic in papers:
        noisy = perturb(topic, "word-errors", rate, 0)
        measured = jiwer.wer(real_words(topic.documents), real_words(noisy.texts))
        assert measured == pytest.approx(rate, abs=0.01)
        assert noisy.achieved["word error rate"] == pytest.approx(measured)


def test_word_errors_come_in_the_stated_shares(papers):
    said = [text for topic in papers for text in running_text(topic.documents)]
    heard = [
        t for topic in papers for t in running_text(perturb(topic, "word-errors", 0.1, 0).texts)
    ]
    counts = jiwer.process_words(said, heard)
    shares = np.array([counts.substitutions, counts.deletions, counts.insertions])
    assert shares / shares.sum() == pytest.approx([0.66, 0.23, 0.11], abs=0.04)


@pytest.mark.parametrize("rate", [0.2, 0.815, 1.5])
def test_the_boundary_error_rate_is_within_three_points(papers, rate):
    def boundaries(document):
        return set(list(accumulate(len(sentence.split()) for sentence in document))[:-1])

    for topic in papers:
        noisy = perturb(topic, "boundary-errors", rate, 0)
        assert running_text(noisy.texts) == running_text(topic.documents)
        true, found = boundaries(topic.documents[0]), boundaries(noisy.texts[0])
        assert len(true ^ found) / len(true) == pytest.approx(rate, abs=0.03)
        assert noisy.achieved["slot error rate"] == len(true ^ found) / len(true)


def test_speech_has_the_papers_rates_and_no_case_or_punctuation(papers):
    noisy = perturb(papers[0], "speech", 1, 0)
    heard = running_text(noisy.texts)[0]
    assert heard == heard.lower() and not re.search(r"[;()]|(?<!\d)[.,]|[.,](?!\d)", heard)
    said = " ".join(map(spoken, papers[0].sentences))
    assert jiwer.wer(said, heard) == pytest.approx(0.165, abs=0.01)
    assert noisy.achieved["slot error rate"] == pytest.approx(0.815, abs=0.03)
    assert " ".join(s.restored or s.text for s in noisy.sentences).split() == said.split()


def test_portuguese_words_are_misheard_as_portuguese_words():
    from wordfreq import zipf_frequency

    text = "o governo anunciou ontem novas medidas para apoiar os agricultores do norte"
    noisy = perturb(Topic("t", [[text] * 20], ["x"], "pt"), "word-errors", 0.5, 0)
    wrong = set(running_text(noisy.texts)[0].split()) - set(text.split())
    assert len(wrong) > 10 and all(zipf_frequency(word, "pt") > 0 for word in wrong)


@pytest.mark.parametrize("rate", [0.02, 0.1])
def test_the_character_error_rate_agrees_with_jiwer(papers, rate):
    noisy = perturb(papers[0], "ocr", rate, 0)
    measured = jiwer.cer(papers[0].sentences, [sentence.text for sentence in noisy.sentences])
    assert measured == pytest.approx(rate, abs=0.002)
    assert noisy.achieved["character error rate"] == pytest.approx(measured)


def test_shuffle_moves_the_share_asked(papers):
    moved = [
        fmean(s.source != n for n, s in enumerate(perturb(topic, "shuffle", 0.5, 0).sentences))
        for topic in papers
    ]
    assert fmean(moved) == pytest.approx(0.5, abs=0.02)


def test_near_duplicates_differ_in_a_fifth_of_their_words(papers):
    noisy = perturb(papers[0], "near-duplicate", 5, 0)
    copies = [sentence for sentence in noisy.sentences if sentence.origin == COPY]
    originals = [papers[0].sentences[copy.source] for copy in copies]
    assert jiwer.wer(originals, [copy.text for copy in copies]) == pytest.approx(0.2, abs=0.03)


def test_levels_are_read_as_people_type_them():
    assert parse_noise(" word-errors = 20%, 0.1,0") == ("word-errors", [0.1, 0.2])
    assert parse_noise("oversample=10x,2") == ("oversample", [2, 10])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word-errors=20", "write 20% as 0.2"),
        ("oversample=nan", "not a level"),
        ("oversample=1e9", "from 1 to 100"),
        ("oversample=" + ",".join(map(str, range(1, 30))), "may have 20"),
    ],
)
def test_a_wrong_level_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_noise(text)


@pytest.mark.parametrize(
    ("typed", "name", "levels"),
    [
        ("near-duplicate:changed=0.5=2,3", "near-duplicate:changed=0.5", [2, 3]),
        ("near-duplicate:changed=0.5", "near-duplicate:changed=0.5", [2, 5]),
        ("ocr:smudge=0.1", "ocr:smudge", [0.1]),
        ("mine:smudge:size=3=0.1", "mine:smudge:size=3", [0.1]),
    ],
)
def test_a_noises_settings_stand_before_its_levels(typed, name, levels):
    assert parse_noise(typed) == (name, levels)


def test_a_noise_takes_settings_in_a_run(sumcurve, towns, plugin):
    plugin("def mark(documents, level, rng, word):\n    return [[word, *d] for d in documents]")
    noises = ["mine:mark:word=Zebra=1", "near-duplicate:changed=0.9=2", "near-duplicate=2"]
    assert sumcurve("run", "towns", "--system", "lead", *(f"--noise={n}" for n in noises)).code == 0
    rows = map(json.loads, sumcurve("export", 1, "--format", "inputs").out.splitlines())
    texts = {row["noise"]: row["documents"] for row in rows}
    assert texts["mine:mark:word=Zebra"][0][0] == "Zebra"
    assert texts["near-duplicate:changed=0.9"] != texts["near-duplicate"]
