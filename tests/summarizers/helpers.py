"""Texts written for these tests, and short ways to run a system."""

import math
from collections import Counter

import numpy as np
from hypothesis import strategies as st

from summarizers import Budget
from summarizers.spec import parse_spec
from summarizers.text.source import Source

# A language with no stemmer, stop words or frequencies: all words weigh the same.
PLAIN = "xx"
EVERYTHING = Budget(sentences=1000)

FLOOD = [
    [
        "The river Alder flooded the town of Marlow on Monday after three days of heavy rain.",
        "Rescue crews moved four hundred people from the old town to a school on the hill.",
        "Nobody was hurt.",
        "The mayor said that the flood barrier had failed shortly before dawn on Monday.",
    ],
    [
        "Heavy rain pushed the river Alder over the flood barrier and into the old town.",
        "A baker on Mill Street lost two ovens and a winter's supply of flour.",
        "Engineers had warned the mayor last spring that the flood barrier needed urgent repairs.",
        "Trains stopped.",
    ],
    [
        "Four hundred people spent the night in a school after the river Alder flooded Marlow.",
        "Volunteers brought soup, blankets and a box of chess sets for the children.",
        "Forecasters expect more heavy rain on Thursday, when the river may rise again.",
        "The football final was put off until the pitch has had time to dry.",
    ],
]
ELECTION = [
    [
        "Voters in Kestria went to the polls on Sunday to elect a new parliament.",
        "The ruling Harvest party lost its majority, according to the electoral commission.",
        "Opposition leader Dana Orlov claimed victory and promised coalition talks within days.",
        "Turnout among voters reached seventy percent, the highest in any Kestrian election.",
    ],
    [
        "Dana Orlov began coalition talks after her opposition bloc won the Kestrian election.",
        "The Harvest party, which had ruled Kestria for a decade, conceded defeat.",
        "Observers praised the electoral commission for counting the ballots quickly and openly.",
        "The new parliament meets next month, when voters will learn who joins the coalition.",
    ],
    [
        "The electoral commission of Kestria confirmed that the opposition won the election.",
        "Dana Orlov needs twelve more seats in parliament to form a stable coalition.",
        "Rural voters deserted the Harvest party over falling grain prices and corruption.",
        "Foreign observers said that ballots were cast freely at nearly all the polls.",
    ],
]
CHEIA = [
    [
        "O rio Vouga inundou a vila na segunda-feira, depois de três dias de chuva forte.",
        "Os bombeiros levaram quatrocentas pessoas da vila para a escola junto à igreja.",
        "A avó do padeiro perdeu o seu relógio.",
    ],
    [
        "A chuva forte fez o rio Vouga galgar o dique e inundar as ruas da vila.",
        "O presidente da câmara admitiu que o dique do rio precisava de reparações urgentes.",
        "O avô ficou em casa.",
    ],
]


def run(spec, documents, budget=EVERYTHING, language="en", seed=0, **given):
    """`given` are arguments that a spec cannot carry, such as a model's folder."""
    parsed = parse_spec(spec)
    arguments = parsed.values
    for name, parameter in parsed.built_in.parameters.items():
        if parameter.model_kind:
            arguments[name] = None
    return parsed.built_in.run(Source(documents, language, seed), budget, arguments | given)


def order(spec, sentences, budget=EVERYTHING):
    """The indices chosen from one document of plain words."""
    return run(spec, [sentences], budget, PLAIN).indices


def plain_sentences(min_size=1, max_size=8, max_words=6):
    words = st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=max_words)
    return st.lists(words.map(" ".join), min_size=min_size, max_size=max_size)


def cosine(one, other):
    """Of two plain texts, or of two weightings of terms."""
    one, other = (Counter(x.split()) if isinstance(x, str) else x for x in (one, other))
    product = sum(weight * other.get(term, 0) for term, weight in one.items())
    return product / math.hypot(*one.values()) / math.hypot(*other.values())


def stationary(links):
    """PageRank by solving its equations. No self-links; a node without links leads anywhere."""
    size = len(links)
    links = links * (1 - np.eye(size))
    links[links.sum(axis=1) == 0] = 1
    steps = links / links.sum(axis=1, keepdims=True)
    return np.linalg.solve(np.eye(size) - 0.85 * steps.T, np.full(size, 0.15 / size))


def assert_greedy(indices, value, eligible=lambda chosen, index: True):
    """Each index had the highest `value(chosen, index)` at its turn. `indices` holds them all."""
    for turn, index in enumerate(indices):
        chosen = indices[:turn]
        rivals = [other for other in indices[turn:] if eligible(chosen, other)]
        assert index in rivals
        assert value(chosen, index) >= max(value(chosen, other) for other in rivals) - 1e-8
