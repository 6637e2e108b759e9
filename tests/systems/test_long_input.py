from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.systems.long_input import parts, pieces_of
from summarizers.errors import InputError


@given(st.lists(st.integers(1, 9), min_size=1, max_size=300), st.integers(10, 2000))
def test_parts_are_whole_sentences_and_as_long_as_fits(lengths, room):
    sentences = ["x" * length + "." for length in lengths]
    found = list(parts(pieces_of([sentences]), lambda text: len(text) <= room))
    assert " ".join(found).split() == sentences
    assert max(map(len, found)) <= room
    assert all(len(f"{one} {other.split()[0]}") > room for one, other in pairwise(found))


def test_a_sentence_that_cannot_fit_is_divided_at_words_or_else_anywhere():
    found = parts(pieces_of([["one two three", "abcdefghijkl"]]), lambda text: len(text) <= 8)
    assert list(found) == ["one two", "three", "abcdefgh", "ijkl"]


@pytest.mark.parametrize(
    "lines",
    [
        [["Agent: Hello.", "How can I help?"], ["Ann: It broke.", "Twice."], ["Agent: Sorry."]],
        [["# Plan."], ["We met.", "It rained."], ["- Buy a pump."], ["- Fit it."]],
        [["It rained.", "Note: roads shut.", "Trains ran.", "It rained."]],
    ],
)
def test_turns_items_and_headings_get_their_lines_back(lines):
    sentences = [sentence for line in lines for sentence in line]
    assert "".join(pieces_of([sentences])).strip() == "\n".join(map(" ".join, lines))


def test_no_room_is_an_error():
    with pytest.raises(InputError, match="no room"):
        list(parts(["Rain fell. "], lambda text: False))
