import pytest

from sumcurve.home import Home
from sumcurve.library.options import RunOptions
from sumcurve.library.planning.presets import apply_preset


@pytest.mark.parametrize(
    ("preset", "noises", "sentences", "reference_length"),
    [("ribeiro", ["speech=1"], None, True), ("ribeiro-clean", ["none"], 3, False)],
)
def test_ribeiros_budgets_are_the_papers(preset, noises, sentences, reference_length):
    options = apply_preset(Home.current(), RunOptions(corpus="towns", preset=preset))
    assert list(options.noises) == noises
    assert (options.sentences, options.reference_length) == (sentences, reference_length)


def test_a_budget_that_is_given_replaces_the_presets():
    options = apply_preset(Home.current(), RunOptions(corpus="towns", preset="ribeiro", words=30))
    assert (options.words, options.reference_length) == (30, False)


@pytest.mark.parametrize(
    ("noise", "budget", "warns"),
    [
        ("speech=1", "--sentences", True),
        ("speech=1", "--words", False),
        ("ocr", "--sentences", False),
    ],
)
def test_a_budget_in_sentences_is_warned_of_where_they_merge(towns, sumcurve, noise, budget, warns):
    result = sumcurve("run", "towns", "--system", "lead", "--noise", noise, budget, 3)
    assert result.code == 0 and ("merges sentences" in result.err) == warns
