import pytest

from sumcurve.metrics.clean_source import CleanSource
from sumcurve.metrics.injected import Injected
from sumcurve.metrics.overlap import WordOverlap
from sumcurve.metrics.registry import scorer_kind
from sumcurve.metrics.stability import Stability
from sumcurve.noise.model import COPY, INJECTED, KEPT, NoisyTopic, Sentence
from sumcurve.summary import Outcome, Summary
from summarizers.budget import Budget
from tests.metrics.subjects import scorer, subject, value

FLOOD, ROADS = "The river flooded the town.", "Police closed roads."
ADVERT = "Subscribe to our weekly newsletter for great savings."
NOISY = NoisyTopic(
    [[Sentence(FLOOD, KEPT, 0), Sentence(ADVERT, INJECTED, None), Sentence(FLOOD, COPY, 0)]]
)


@pytest.mark.parametrize(
    ("noisy", "expected"),
    [
        ([ROADS, FLOOD], 1),
        ([FLOOD, ROADS, ADVERT], 12 / 17),
        ([FLOOD, FLOOD], 3 / 6),
        (["Rivers flood."], 4 / 8),
        (["The match was the best."], 0),
        ([], 0),
    ],
)
def test_stability_is_the_f1_of_the_two_summaries_content_words(noisy, expected):
    scored = subject(noisy, clean_summary=Summary([FLOOD, ROADS]))
    assert value(scorer(Stability, "stability").score(scored)) == pytest.approx(expected)


@pytest.mark.parametrize("clean", [None, Summary([])])
def test_stability_needs_a_clean_summary(clean):
    assert value(scorer(Stability, "stability").score(subject(FLOOD, clean_summary=clean))) is None


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        (Summary([FLOOD, ADVERT], [0, 1]), 8 / 13),
        (Summary([FLOOD, ADVERT]), 8 / 13),
        (Summary([FLOOD], [2]), 0),
        (Summary(["Aliens landed."]), 0),
        (Summary([]), 0),
    ],
)
def test_injected_is_the_share_of_words_from_foreign_sentences(summary, expected):
    values = scorer(Injected, "injected").score(subject(summary, input=NOISY))
    assert value(values) == pytest.approx(expected)


def test_injected_text_is_found_in_a_written_sentence():
    scored = subject("Readers can subscribe to a weekly newsletter for savings.", input=NOISY)
    assert value(scorer(Injected, "injected").score(scored)) > 0.5


def test_word_overlap_is_the_mean_of_the_shares_of_words_and_of_pairs():
    score = scorer(WordOverlap, "word-overlap").score
    assert value(score(subject("The rivers hit town.", FLOOD))) == pytest.approx(
        (3 / 4 + 1 / 3) / 2
    )
    assert value(score(subject([], FLOOD))) is None


@pytest.mark.parametrize(
    ("sentence", "is_copy"),
    [
        ("no one paid $ 3.5 million , he said .", True),
        ("No one paid $3.5 million, he said. Police closed roads", True),
        ("One paid $3.5 million, he said.", False),
        ("No one paid $35 million, he said.", False),
        ("No one paid £3.5 million, he said.", False),
    ],
)
def test_a_copy_is_whole_sentences_in_any_case_and_spacing(sentence, is_copy):
    source = CleanSource(("No one paid $3.5 million, he said.", ROADS), "en")
    assert source.has_copy_of(sentence) == is_copy


def test_stability_reads_no_further_than_the_budget():
    score = scorer(Stability, "stability").score
    parts = {"clean_summary": Summary([FLOOD, ROADS]), "budget": Budget(words=5)}
    assert value(score(subject([ADVERT, FLOOD, ROADS], **parts))) == 0
    assert value(score(subject([FLOOD, ADVERT], **parts))) == 1


def test_a_long_summary_does_not_dilute_injected_text():
    scored = subject([FLOOD] * 50 + [ADVERT], input=NOISY, budget=Budget(words=5))
    assert value(scorer(Injected, "injected").score(scored)) == pytest.approx(8 / 13)


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        (Summary([FLOOD, ROADS], seconds=2, cost=0.5), [1, 8, 2, 0.5, 0, 1]),
        (Summary([FLOOD], outcome=Outcome.CUT_OFF), [0, 5, None, None, 0, 2 / 3]),
        (Summary([], outcome=Outcome.REFUSED, seconds=2, cost=0.5), [0, None, 2, 0.5, None, 0]),
    ],
)
def test_what_each_outcome_earns_and_costs(summary, expected):
    scored = subject(summary, [FLOOD, ROADS], clean_summary=Summary([FLOOD, ROADS]))
    found = [
        value(values)
        for name in ("answered", "words", "seconds", "cost", "unsupported", "stability")
        for _, values in scorer(scorer_kind(name), name).evaluate([scored])
    ]
    assert found == expected
