import pytest
import wordfreq

from summarizers.text.language import get_language


@pytest.mark.parametrize(("code", "theirs"), [("en", "en"), ("no", "nb"), ("zh", "zh")])
def test_frequencies_are_wordfreqs_own_in_its_order(code, theirs):
    expected = wordfreq.get_frequency_dict(theirs, "small")
    assert list(get_language(code).word_frequencies.items()) == list(expected.items())


def test_a_language_without_a_list_has_none():
    assert get_language("sw").word_frequencies == {}
