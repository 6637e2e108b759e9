import random

from summarizers.text.words import WORD, chunks, word_count, written_words


def test_the_quick_ways_for_ascii_agree_with_the_patterns():
    chance = random.Random(0)
    for _ in range(500):
        text = bytes(chance.choices(range(128), k=chance.randrange(40))).decode()
        assert written_words(text) == WORD.findall(text)
        assert word_count(text) == len(chunks(text))
