import re
from collections import Counter
from itertools import cycle, pairwise
from statistics import fmean

import pytest

from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.metrics.coverage import Coverage
from summarizers import summarize
from summarizers.budget import Budget
from summarizers.text.language import get_language
from tests.metrics.subjects import scorer, subject, value

BUDGET = Budget(words=75)
ENGLISH = get_language("en")
STORY = [
    "The river flooded the old town on Tuesday.",
    "The flood shut the bridge, and the town lost power.",
    "A baker said that his cat was fine.",
]


def coverage(summary, source, budget=BUDGET):
    return value(scorer(Coverage, "coverage").score(subject(summary, source, budget=budget)))


def content_words(topic):
    return [w for w in ENGLISH.words(" ".join(topic.sentences)) if w not in ENGLISH.stop_words]


def keywords(topic):
    return [word for word, _ in Counter(content_words(topic)).most_common(75)]


def glued(phrases, glue):
    return " ".join(f"{phrase} {word}" for phrase, word in zip(phrases, cycle(glue.split())))


def key_pairs(topic):
    return [" ".join(pair) for pair, _ in Counter(pairwise(content_words(topic))).most_common(25)]


def scraps(topic):
    words = " ".join(topic.sentences).split()
    return [" ".join(words[start : start + 5]) for start in range(0, 15 * 11, 11)]


CHEATS = {
    "scraps": scraps,
    "scraps in a row": lambda topic: " ".join(scraps(topic)),
    "vague": lambda topic: "The paper presents a method and discusses its results.",
    "keywords": lambda topic: ", ".join(keywords(topic)),
    "keywords among stop words": lambda t: glued(keywords(t), "the of and in to for with on as by"),
    "key pairs": lambda topic: glued(key_pairs(topic), "the of"),
    "one sentence again and again": lambda topic: topic.sentences[:1] * 10,
}


@pytest.fixture(scope="module")
def papers():
    return aclsum_topics()[:8]


@pytest.mark.parametrize("cheat", CHEATS.values(), ids=CHEATS)
def test_a_plain_extract_beats_a_cheat(papers, cheat):
    sound = fmean(coverage(summarize(t.documents, "lead", BUDGET), t.sentences) for t in papers)
    assert fmean(coverage(cheat(topic), topic.sentences) for topic in papers) < 0.9 * sound


def test_nothing_past_the_budget_earns_credit():
    budget = Budget(words=8)
    assert coverage(STORY, STORY, budget) == coverage(STORY[:1], STORY, budget) > 0


def test_the_main_event_counts_for_more_than_a_detail_and_the_whole_for_all():
    assert coverage("Aliens landed.", STORY) == 0
    assert 0 < coverage(STORY[2], STORY) < coverage("A flood shut the town's bridge.", STORY)
    assert coverage(STORY, STORY) == pytest.approx(1)


def test_terse_notes_earn_what_their_sentences_do():
    assert coverage("River flooded old town Tuesday", STORY) > 0.75 * coverage(STORY[0], STORY)


def test_a_copy_gains_nothing_by_dropping_its_small_words(papers):
    def stripped(sentence):
        return re.sub(r"\b(?:the|an?|of|to|and|in|is|that|we|our|for) ", "", sentence)

    whole = fmean(coverage(topic.sentences, topic.sentences) for topic in papers)
    dense = fmean(coverage(list(map(stripped, t.sentences)), t.sentences) for t in papers)
    assert dense < 1.03 * whole


def test_a_sentence_that_joins_two_clauses_of_the_source_is_no_scrap():
    joined = "The river flooded the old town, and the town lost power."
    assert coverage(joined, STORY) > coverage(STORY[0], STORY)
