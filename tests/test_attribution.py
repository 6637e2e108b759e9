import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.attribution import attribute
from sumcurve.noise.model import INJECTED, KEPT, Sentence
from sumcurve.summary import Summary

SOURCE = [
    "The river flooded the old town of Marden on Tuesday after a week of rain.",
    "Engineers closed the stone bridge because its pillars had cracked.",
    "Subscribe to our newsletter for daily offers.",
    "The mayor promised two million pounds for new flood defences.",
    "Engineers closed the stone bridge because its pillars had cracked.",
    "Engineers closed the railway bridge for a night.",
]


def kept(texts):
    return [Sentence(text, KEPT, position) for position, text in enumerate(texts)]


def supports(sentence, source=SOURCE, language="en"):
    return attribute(Summary([sentence]), kept(source), language)[0]


def test_indices_are_taken_at_their_word():
    assert attribute(Summary([SOURCE[4]], [4]), kept(SOURCE), "en") == [[(4, 1.0)]]


@pytest.mark.parametrize(
    ("sentence", "positions"),
    [
        (SOURCE[4], [1]),
        ("engineers closed the railway bridge for a night .", [5]),
        ("Cracks in its pillars closed the bridge.", [1]),
        ("Marden was flooded.", [0]),
        ("Readers can subscribe to a daily newsletter.", [2]),
        ("A river flooded the old town of Marden, and engineers closed the stone bridge.", [0, 1]),
        ("Three children were rescued by helicopter from the roof of a school.", []),
        ("The mayor resigned over a bribery scandal.", []),
        ("…", []),
    ],
)
def test_a_sentence_rests_on_what_it_was_made_from(sentence, positions):
    assert [support.position for support in supports(sentence)] == positions


def test_shares_count_the_words_that_each_support_explains():
    fused = "The mayor promised two million pounds, while engineers closed railway bridges."
    assert supports(fused) == [(3, 6 / 11), (5, 4 / 11)]


def test_words_that_the_writer_mended_are_found_in_garbled_input():
    garbled = [SOURCE[0], "Enginecrs c1osed tbe stone bridqe because its pi1lars had crackcd."]
    assert [each.position for each in supports("Engineers closed a stone bridge.", garbled)] == [1]


def test_a_language_without_spaces():
    source = ["市长承诺拨款修建新的堤坝。", "工程师关闭了出现裂缝的石桥。"]
    assert [each.position for each in supports("工程师关闭石桥。", source, "zh")] == [1]


@given(st.lists(st.sampled_from(" ".join(SOURCE).split()), min_size=1, max_size=60))
def test_supports_are_distinct_and_ordered_and_share_at_most_the_whole(words):
    found = supports(" ".join(words))
    shares = [support.share for support in found]
    assert len({support.position for support in found}) == len(found)
    assert shares == sorted(shares, reverse=True)
    assert all(shares) and sum(shares) <= 1 + 1e-9


def injected_links(sentence, clean=None):
    """Only the first and the fourth sentence are the topic's own."""
    given = [
        each if each.source in (0, 3) else Sentence(each.text, INJECTED, None)
        for each in kept(SOURCE)
    ]
    [found] = attribute(Summary([sentence]), given, "en", clean and Summary([clean]))
    return [each.position for each in found if given[each.position].origin == INJECTED]


@pytest.mark.parametrize(
    ("sentence", "positions"),
    [
        (SOURCE[2], [2]),
        ("Readers can subscribe to a daily newsletter.", [2]),
        ("The river flooded Marden, and engineers closed the stone bridge.", [1]),
        ("The mayor promised defences after rain closed roads and cracked a bridge.", []),
    ],
)
def test_a_link_to_injected_text_needs_more_than_scattered_words(sentence, positions):
    assert injected_links(sentence) == positions


@pytest.mark.parametrize("sentence", [SOURCE[2], "Engineers closed a stone bridge in Marden."])
def test_a_sentence_of_the_clean_summary_never_rests_on_injected_text(sentence):
    assert injected_links(sentence)
    assert injected_links(sentence, clean=sentence.lower()) == []


def test_a_sentence_that_is_both_the_topics_own_and_injected_is_its_own():
    given = [Sentence(SOURCE[0], INJECTED, None), Sentence(SOURCE[0], KEPT, 0)]
    assert attribute(Summary([SOURCE[0]]), given, "en") == [[(1, 1.0)]]
