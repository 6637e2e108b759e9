"""`denoise=true`: what goes, what stays, and the reasons given."""

import json
from itertools import chain
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel

from benchmarks import fit_denoise
from benchmarks.mixtures import Mixer, articles
from sumcurve.corpora.reading import read_corpus
from summarizers import Budget, summarize
from summarizers.denoise import belonging, reasons
from summarizers.denoise.copies import best_copies
from summarizers.denoise.reasons import Dropped
from summarizers.filters import filtered
from summarizers.text.source import Source
from tests.summarizers.helpers import CHEIA, ELECTION, FLOOD, PLAIN, plain_sentences, run

DENOISE = {"denoise": True}
NOTICES = [
    "We use cookies to improve your browsing, and {} partners may track this visit.",
    "Subscribe now for {} dollars and receive our newsletter in your inbox.",
]


def flat(documents):
    return list(chain.from_iterable(documents))


def denoised(documents, language="en"):
    return filtered(Source(documents, language), DENOISE)


@pytest.mark.parametrize(
    ("documents", "language"), [(FLOOD, "en"), (ELECTION, "en"), (CHEIA, "pt")]
)
def test_clean_text_stays_whole(documents, language):
    shown = denoised(documents, language)
    assert (shown.source.documents, shown.dropped, shown.notes) == (documents, [], [])


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize(("own", "other"), [(FLOOD, ELECTION), (ELECTION, FLOOD)])
def test_a_document_of_another_story_goes_wherever_it_stands(own, other, place):
    shown = denoised([*own[:place], other[0], *own[place:]])
    assert shown.source.documents == own
    assert shown.dropped == [Dropped(4 * place + n, reasons.OTHER_STORY) for n in range(4)]


@pytest.mark.parametrize("size", [1, 2, 3])
def test_stories_of_one_size_all_stay_with_a_note(size):
    documents = [*FLOOD[:size], *ELECTION[:size]]
    shown = denoised(documents)
    assert (shown.dropped, shown.notes) == ([], [reasons.NO_LEADING_STORY])
    assert run("lead:denoise=true", documents).warnings == [reasons.NO_LEADING_STORY]


def test_repeated_lines_go_as_boilerplate():
    numbers = iter(range(2, 99))
    noisy = [
        [document[0], *(line.format(next(numbers)) for line in NOTICES * 2), *document[1:]]
        for document in ELECTION
    ]
    shown = denoised(noisy)
    assert shown.source.documents == ELECTION
    assert {each.reason for each in shown.dropped} == {reasons.BOILERPLATE}


def test_the_original_is_kept_of_its_copies_even_when_they_come_first():
    original = ELECTION[0][2]
    copies = [
        original.replace("claimed", "ballots"),
        original.replace("promised ", ""),
        original.replace("within", "polls within"),
    ]
    shown = denoised([[*copies, *ELECTION[0], original], *ELECTION[1:]])
    assert shown.source.documents == ELECTION
    assert shown.dropped == [
        *(Dropped(n, reasons.NEAR_COPY, 5) for n in range(3)),
        Dropped(7, reasons.COPY, 5),
    ]


def test_a_fragment_goes_only_if_it_adds_nothing_and_the_text_is_prose():
    shown = denoised([[*flat(ELECTION), "Voters", "Riots followed."]])
    assert shown.dropped == [Dropped(12, reasons.FRAGMENT)]
    chat = ["Ann: Are you coming tonight?", "Bo: No.", "Ann: Is Bo coming tomorrow?", "Ann: Oh."]
    assert denoised([chat]).dropped == []


def test_every_system_is_shown_the_cleaned_text_and_answers_in_the_whole():
    noisy = [ELECTION[0], *FLOOD]
    budget = Budget(words=30)
    assert summarize(noisy, "lead", budget)[0] == ELECTION[0][0]
    for name in ("lead", "kl"):
        assert summarize(noisy, f"{name}:denoise=true", budget) == summarize(FLOOD, name, budget)


def test_dedupe_still_applies_when_no_story_leads():
    documents = [[*FLOOD[0], FLOOD[0][0]], ELECTION[0]]
    shown = filtered(Source(documents), DENOISE | {"dedupe": True})
    assert shown.dropped == [Dropped(4, reasons.COPY, 0)]


@given(plain_sentences(max_size=12, max_words=8))
def test_a_best_copy_is_alike_and_stands_for_itself(sentences):
    source = Source([sentences], PLAIN)
    (best,) = best_copies(source.distinct, source.copies, 0.7)
    terms = source.distinct.terms
    assert all(best[best] == best)
    for row, twin in enumerate(best):
        assert Indel.normalized_similarity(terms[row], terms[twin]) > 0.7 - 1e-9


pool = st.sampled_from([*flat(FLOOD), *flat(ELECTION), *NOTICES, "...", "It is.", "水", "Voters"])


@given(st.lists(st.lists(pool, min_size=1, max_size=8), min_size=1, max_size=6), st.booleans())
def test_each_sentence_is_kept_or_dropped_and_a_twin_is_kept(documents, dedupe):
    shown = filtered(Source(documents), DENOISE | {"dedupe": dedupe})
    assert shown.source.sentences == [flat(documents)[index] for index in shown.indices] != []
    gone = [each.sentence for each in shown.dropped]
    assert sorted(shown.indices + gone) == list(range(len(flat(documents))))
    assert {each.twin for each in shown.dropped} <= {None, *shown.indices}


@pytest.fixture(scope="module")
def news(shared):
    return articles(shared / "cnn/train-00001-of-00004.parquet", 60)


def kept_shares(mixtures):
    """Of own sentences, and of foreign ones."""
    kept = [np.isin(range(len(m.is_own)), denoised(m.documents).indices) for m in mixtures]
    kept, is_own = np.concatenate(kept), np.concatenate([m.is_own for m in mixtures])
    return kept[is_own].mean(), kept[~is_own].mean()


def test_most_foreign_sentences_leave_a_single_article(news):
    own, foreign = kept_shares([Mixer(topic, news).stray_sentences(1) for topic in news])
    assert own > 0.85
    assert foreign < 0.3


def test_order_does_not_decide_what_is_dropped(news):
    (mixed,) = Mixer(news[0], news).stray_sentences(1).documents
    shuffled = Random(0).sample(mixed, len(mixed))
    kept = denoised([mixed]).source.sentences
    assert len(kept) < len(mixed)
    assert sorted(denoised([shuffled]).source.sentences) == sorted(kept)


def test_refitting_gives_weights_that_the_denoiser_can_use(shared, news, monkeypatch):
    clusters = read_corpus(shared / "duc2003.jsonl").topics[4:6]
    monkeypatch.setattr(fit_denoise, "NOISES", fit_denoise.NOISES[:3])
    monkeypatch.setattr(fit_denoise, "ROUNDS", 1)
    rounds = fit_denoise.fit(list(fit_denoise.examples(clusters, news[:12])))
    assert rounds[0]["hidden"].keys() == belonging.shipped()[0]["hidden"].keys()
    monkeypatch.setattr(belonging, "shipped", lambda: json.loads(json.dumps(rounds)))
    own, foreign = kept_shares([Mixer(topic, news).stray_sentences(1) for topic in news[12:24]])
    assert own > foreign + 0.1
