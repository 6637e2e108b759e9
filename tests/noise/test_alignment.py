from statistics import fmean

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.noise.alignment import aligned, aligned_variant
from sumcurve.noise.model import COPY, EDITED, INJECTED, KEPT, Sentence
from sumcurve.noise.packing import pack_input, unpack_input
from sumcurve.noise.registry import perturb
from sumcurve.topic import Topic

RIVER = "The river rose above the old stone bridge on Monday."
MAYOR = "The mayor closed both schools and opened a shelter."
FARMS = "Farmers moved their cattle to the northern hills."
FLOOD = Topic("flood", [[RIVER, MAYOR, FARMS]], [])
words = st.sampled_from(["river", "Town", "rose,", "the", "9", "-", "水", "\n", ""])
documents = st.lists(st.lists(st.lists(words, max_size=6).map(" ".join), max_size=4), max_size=3)


@pytest.fixture(scope="module")
def papers():
    return aclsum_topics()[:10]


def provenance(noisy):
    return [(sentence.origin, sentence.source) for sentence in noisy.sentences]


def test_moved_repeated_garbled_and_foreign_sentences_are_told_apart():
    garbled, near_copy = "Tlie rivcr rose abovc the old stone bridgc.", FARMS.replace("their ", "")
    rewritten = [[FARMS, "Click here to win a holiday.", MAYOR], [MAYOR, garbled, near_copy]]
    noisy = aligned(FLOOD, rewritten)
    assert noisy.texts == rewritten and noisy.achieved["size multiple"] == 2
    assert [source for _, source in provenance(noisy)] == [2, None, 1, 1, 0, 2]
    origins = [origin for origin, _ in provenance(noisy)]
    assert origins[:2] + origins[4:] == [KEPT, INJECTED, EDITED, COPY]
    assert sorted(origins[2:4]) == [COPY, KEPT]


def test_a_sentence_in_another_ones_place_is_no_edit_of_it():
    noisy = aligned(FLOOD, [[RIVER, "Subscribe now for unlimited access to all games.", FARMS]])
    assert provenance(noisy) == [(KEPT, 0), (INJECTED, None), (KEPT, 2)]


def test_a_transcript_with_other_boundaries_gets_its_sources_and_its_words_restored():
    heard = [
        "the liver rose above the",
        "old stone bridge monday the mayor closed both schools and",
        "opened a shelter",
    ]
    noisy = aligned_variant(FLOOD, [[*heard, FARMS]])
    assert noisy.sentences == [
        Sentence(heard[0], EDITED, 0, "The river rose above the"),
        Sentence(heard[1], EDITED, 1, "old stone bridge on Monday. " + MAYOR[:33]),
        Sentence(heard[2], EDITED, 1, None),
        Sentence(FARMS, KEPT, 2),
    ]
    assert noisy.achieved["word error rate"] == 2 / 27


def test_a_tokenized_variant_of_the_same_text_has_no_errors():
    noisy = aligned_variant(FLOOD, [[text.replace(".", " .")] for text in FLOOD.sentences])
    assert provenance(noisy) == [(KEPT, 0), (KEPT, 1), (KEPT, 2)]
    assert noisy.achieved["word error rate"] == 0


@pytest.mark.parametrize(
    ("name", "level"),
    [
        ("speech", 1), ("boundary-errors", 0.8), ("ocr", 0.1), ("shuffle", 1),
        ("missing-text", 0.5), ("near-duplicate", 2), ("off-topic", 3), ("boilerplate", 2),
    ],
)  # fmt: skip
def test_alignment_recovers_what_the_simulated_noises_record(papers, name, level):
    agreements = []
    for topic in papers:
        noisy = perturb(topic, name, level, 0, papers)
        found = provenance(aligned(topic, noisy.texts))
        agreements += [a == b for a, b in zip(provenance(noisy), found, strict=True)]
    assert fmean(agreements) > 0.95


@pytest.mark.parametrize(("name", "level"), [("speech", 2), ("word-errors", 0.3)])
def test_a_variant_is_measured_as_the_simulated_noises_measure_themselves(papers, name, level):
    for topic in papers:
        noisy = perturb(topic, name, level, 0)
        measured = aligned_variant(topic, noisy.texts).achieved
        assert measured["word error rate"] == noisy.achieved["word error rate"]


def test_the_rate_is_jiwers_when_the_documents_differ_in_number():
    heard = [["the river rose and rose"], ["the mayor closed schools"]]
    said = " ".join(FLOOD.sentences).lower().replace(".", "")
    expected = jiwer.wer(said, " ".join(heard[0] + heard[1]))
    assert aligned_variant(FLOOD, heard).achieved["word error rate"] == pytest.approx(expected)


@pytest.mark.parametrize("align", [aligned, aligned_variant])
@given(rewritten=documents, original=st.sampled_from([["-"], ["the river", "Town", "Town", "水"]]))
def test_any_rewriting_becomes_a_topic_that_can_be_stored(align, rewritten, original):
    topic = Topic("t", [original], [])
    noisy = align(topic, rewritten)
    assert "".join("".join(noisy.flat_texts).split()) == "".join(
        word for document in rewritten for text in document for word in text.split()
    )
    for sentence in noisy.sentences:
        assert sentence.text.strip() and "\n" not in sentence.text
        assert (sentence.source is None) == (sentence.origin == INJECTED)
        assert sentence.origin != KEPT or sentence.text == original[sentence.source]
    assert unpack_input(pack_input(noisy, original), original).documents == noisy.documents
