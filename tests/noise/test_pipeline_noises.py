from collections import Counter

import pytest

from sumcurve.noise.model import EDITED, INJECTED, KEPT
from sumcurve.noise.registry import NOISES, perturb
from sumcurve.topic import Topic
from summarizers import InputError


def story(name, documents=4, language="en"):
    texts = [
        [f"{name} report {d} tells of item {s} in a few words." for s in range(20)]
        for d in range(documents)
    ]
    return Topic(name, texts, [], language)


STORIES = [story(name) for name in "ABCDEFGHIJ"]


def test_other_stories_come_as_whole_documents_half_as_many_as_the_topic_has():
    topic = STORIES[0]
    noisy = perturb(topic, "other-stories", 5, 0, STORIES)
    assert noisy.achieved == {"size multiple": 5}
    assert [d for d in noisy.texts if d in topic.documents] == topic.documents
    strangers = [d for d in noisy.documents if d[0].origin == INJECTED]
    assert list(Counter(d[0].text[0] for d in strangers).values()) == [2] * 8
    lent = [d for other in STORIES[1:] for d in other.documents]
    assert all([s.text for s in d] in lent for d in strangers)


def test_a_document_that_the_topic_shares_is_no_other_story():
    twin = Topic("twin", STORIES[0].documents[:1], [])
    with pytest.raises(InputError, match="this corpus has none"):
        perturb(STORIES[0], "other-stories", 2, 0, [STORIES[0], twin])


def test_a_small_level_adds_one_document_and_level_one_none():
    assert len(perturb(STORIES[0], "other-stories", 1.05, 0, STORIES).documents) == 5
    assert perturb(STORIES[0], "other-stories", 1, 0, STORIES).texts == STORIES[0].documents


@pytest.mark.parametrize(("language", "word"), [("en", "your"), ("pt", "você"), ("de", "your")])
def test_boilerplate_surrounds_the_text_and_repeats_with_changes(language, word):
    topic = story("A", language=language)
    noisy = perturb(topic, "boilerplate", 5, 0)
    assert noisy.achieved == {"size multiple": 5}
    assert [[s.text for s in d if s.origin == KEPT] for d in noisy.documents] == topic.documents
    assert all(d[0].origin == d[-1].origin == INJECTED for d in noisy.documents)
    lines = [s.text for s in noisy.sentences if s.origin == INJECTED]
    assert 100 < len(set(lines)) < len(lines) and not set("".join(lines)) & set("{}/#")
    assert word in " ".join(lines).split()


def test_a_language_without_boilerplate_is_told_what_it_gets():
    warning = NOISES["boilerplate"].language_warning
    assert warning("de") == "boilerplate has no lines in German, so it adds English ones."
    assert warning("pt") is None and NOISES["speech"].language_warning("de") is None


@pytest.mark.parametrize("share", [0.1, 0.37, 0.9])
def test_missing_text_loses_the_share_of_words_asked(share):
    topic = story("A", documents=12)
    noisy = perturb(topic, "missing-text", share, 0)
    lost = 1 - len(" ".join(noisy.flat_texts).split()) / len(" ".join(topic.sentences).split())
    assert lost == pytest.approx(share, abs=0.005) and noisy.achieved == {"share lost": lost}
    sources = [sentence.source for sentence in noisy.sentences]
    assert sources == sorted(set(sources))
    for sentence in noisy.sentences:
        original = topic.sentences[sentence.source]
        assert original.startswith(sentence.text)
        assert sentence.origin == (KEPT if sentence.text == original else EDITED)
    only_ends = [
        " ".join(whole).startswith(" ".join(left))
        for whole, left in zip(topic.documents, noisy.texts, strict=True)
    ]
    assert set(only_ends) == {True, False}


@pytest.mark.parametrize("name", NOISES)
def test_a_noises_entry_says_what_it_does(name):
    entry = NOISES[name]
    noisy = perturb(STORIES[0], name, entry.default_levels[-1], 0, STORIES)
    own = [s.source for s in noisy.sentences if s.origin == KEPT]
    assert entry.injects == any(s.origin == INJECTED for s in noisy.sentences)
    assert entry.shuffles == (own != sorted(own))
    assert entry.only_rearranges == (set(noisy.flat_texts) == set(STORIES[0].sentences))
