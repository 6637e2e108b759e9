"""A summary word by word: matches with the references, errors, and the budget's cut."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from rapidfuzz.distance import Levenshtein

from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.truncation import lines_of, truncate
from sumcurve.noise.model import Sentence
from sumcurve.reports.markup import Html, join, tag

WORD_MATCH, PAIR_MATCH, BEYOND = "sc-word", "sc-pair", "sc-beyond"


def marked_sentences(sentences: Sequence[Sentence], scorer: RougeScorer) -> list[Html]:
    split = [_words(sentence.text) for sentence in sentences]
    kept = truncate(lines_of("\n".join(s.text for s in sentences)), scorer.settings)
    words = [word for sentence in split for word in sentence]
    cut = sum(len(line.split()) for line in kept)
    kinds = _matches(words[:cut], scorer) + [BEYOND] * (len(words) - cut)
    marked, start = [], 0
    for sentence, own in zip(sentences, split, strict=True):
        shown = _with_errors(own, _words(sentence.restored) if sentence.restored else own)
        if start <= cut < start + len(own):
            shown[cut - start] = join([tag("span.sc-cut", "cut"), shown[cut - start]], " ")
        stretches = groupby(zip(kinds[start:], shown, strict=False), key=lambda pair: pair[0])
        spans = (tag(f"span.{kind}", join((w for _, w in run), " ")) for kind, run in stretches)
        marked.append(join(spans, " "))
        start += len(own)
    return marked


def _words(text: str) -> list[str]:
    """Split as ROUGE splits, so that the cut falls where it did."""
    return [word.decode() for word in text.encode(errors="replace").split()]


def _matches(words: list[str], scorer: RougeScorer) -> list[str]:
    singles = {token for tokens in scorer.reference_tokens for token in tokens}
    pairs = {pair for tokens in scorer.reference_tokens for pair in pairwise(tokens)}
    tokens = [
        (n, token) for n, word in enumerate(words) for token in scorer.tokenize(word.encode())
    ]
    kinds = [""] * len(words)
    for place, token in tokens:
        if token in singles:
            kinds[place] = WORD_MATCH
    for (first, a), (second, b) in pairwise(tokens):
        if (a, b) in pairs:
            kinds[first] = kinds[second] = PAIR_MATCH
    return kinds


def _with_errors(heard: list[str], said: list[str]) -> list[Html]:
    """One entry for each heard word; a word that was lost is struck out beside its neighbour."""
    shown = [join([word]) for word in heard]
    lost = defaultdict(list)
    for edit in Levenshtein.editops(said, heard):
        if edit.tag != "insert":
            lost[edit.dest_pos].append(tag("del", said[edit.src_pos]))
        if edit.tag != "delete":
            shown[edit.dest_pos] = tag("span.sc-wrong", heard[edit.dest_pos])
    shown = [join([*lost[place], word], " ") for place, word in enumerate(shown)]
    return [*shown[:-1], join([shown[-1], *lost[len(heard)]], " ")]
