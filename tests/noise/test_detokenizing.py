import re
from dataclasses import replace
from statistics import fmean

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.records import pack
from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.noise.detokenizing import detokenized
from sumcurve.noise.packing import unpack_input
from sumcurve.noise.registry import perturb
from sumcurve.noise.spoken import spoken
from sumcurve.topic import Topic
from summarizers.baselines import lead
from summarizers.budget import Budget
from summarizers.text.source import Source
from summarizers.text.words import words

ALMOST_NONE = {"speech": 0.01, "word-errors": 0.002, "boundary-errors": 0.005, "ocr": 0.0005}


@pytest.fixture(scope="module")
def papers():
    return aclsum_topics()[:40]


def cut_at_every_mark(topic):
    cut = [" ".join(re.findall(r"\w+|[^\w\s]", text)) for text in topic.sentences]
    return replace(topic, documents=[cut])


def lead_recall(topics, *condition):
    recalls = []
    for topic in topics:
        source = Source(perturb(topic, *condition, 0).texts)
        summary = "\n".join(source.sentences[i] for i in lead(source, Budget(words=75)).indices)
        scorer = RougeScorer(topic.references, parse_flags("-n 1 -m -x -l 75"), "en")
        recalls.append(scorer.score(summary)["ROUGE-1"][0])
    return fmean(recalls)


@pytest.mark.parametrize(
    ("tokenized", "written"),
    [
        ('He said , " it is 5 % ( or so ) " .', 'He said, "it is 5% (or so)".'),
        ("`` Ana 's dog does n't -LRB- yet -RRB- . ''", "``Ana's dog doesn't (yet).''"),
        ("A well @-@ known $ 1 @,@ 000 fee .", "A well-known $1,000 fee."),
        ("It ' s state - of - the - art and / or new !", "It's state-of-the-art and/or new!"),
        ("A well-fed cat - the users ' pet .", "A well-fed cat- the users' pet."),
        ("« Olá » , disse ele . ¿ Sí ?", "«Olá», disse ele. ¿Sí?"),
        ("It is $ 9 now , or 40 $ per month .", "It is $9 now, or 40 $ per month."),
    ],
)
def test_tokenized_text_is_joined_as_people_write_it(tokenized, written):
    assert perturb(Topic("t", [[tokenized]], []), "none", 0, 0).flat_texts == [written]


@pytest.mark.parametrize(
    "written",
    [
        "It costs 40 $ per month.",
        "Enter the sum in $ or in €, and write $& as text.",
        "Smith & Sons - the builders - charge 5 % more",
        "Vraiment ? Oui : c'est « fini » !",
        "We waited . . . and waited.",
        "Set x = a + b / 2 and go on.",
        "* * *",
    ],
)
def test_ordinary_text_keeps_its_spaces(written):
    assert perturb(Topic("t", [[written]], []), "none", 0, 0).flat_texts == [written]


@given(st.lists(st.sampled_from(["word", "9", "é", *"\"'`(),.&-/•"]), min_size=1, max_size=12))
def test_joining_loses_only_spaces_and_leaves_no_lone_mark(tokens):
    tokens = ["Well", ",", *tokens]
    text = " ".join(tokens)
    (joined,) = detokenized(Topic("t", [[text]], [])).sentences
    assert joined.replace(" ", "") == "".join(tokens) and words(joined) == words(text)
    assert len(spoken(joined).split()) == len(joined.split()) or not words(text)


@pytest.mark.parametrize("name", ALMOST_NONE)
@pytest.mark.parametrize("tokenize", [lambda topic: topic, cut_at_every_mark])
def test_almost_no_noise_gives_the_clean_score(papers, name, tokenize):
    topics = list(map(tokenize, papers))
    clean = lead_recall(topics, "none", 0)
    assert lead_recall(topics, name, ALMOST_NONE[name]) == pytest.approx(clean, abs=0.005)


def test_the_word_error_rate_counts_real_words(papers):
    def real(texts):
        return " ".join(word for word in " ".join(texts).split() if re.search(r"\w", word))

    said = [real(perturb(topic, "none", 0, 0).flat_texts) for topic in papers]
    heard = [real(perturb(topic, "word-errors", 0.165, 0).flat_texts) for topic in papers]
    assert jiwer.wer(said, heard) == pytest.approx(0.165, abs=0.002)


def test_borrowed_text_is_joined_too(papers):
    for name in ("off-topic", "other-stories"):
        assert " , " not in " ".join(perturb(papers[0], name, 3, 0, papers).flat_texts)


def test_duc_is_ordinary_text_and_stays_as_it_is(shared):
    folder = shared / "duc2004"
    for topic in read_corpus(folder / "docs", ReadOptions(references=folder / "models")).topics:
        assert perturb(topic, "none", 0, 0).texts == topic.documents


def test_an_input_that_was_stored_tokenized_stays_so():
    stored = unpack_input(pack([[1, -1]]), ["Yes , sir .", "No , sir ."])
    assert stored.flat_texts == ["No , sir .", "Yes , sir ."]
