import random

from sumcurve.metrics.unsupported.tokens import Tokens


def test_a_letter_beyond_ascii_changes_no_other_token():
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices("aU..,:120 _-'$", k=chance.randrange(20)))
        assert Tokens(f"{text} é")[:-1] == Tokens(text)
