"""Text word by word: matches with the references, errors, metrics' marks, and the budget's cut."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from rapidfuzz.distance import Levenshtein

from sumcurve.metrics.detail import Mark
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.truncation import lines_of, truncate
from sumcurve.noise.spoken import spoken_word
from sumcurve.reports.markup import Html, join, tag
from summarizers.text.segmenter import is_segmented
from summarizers.text.words import chunks, word_count

WORD_MATCH, PAIR_MATCH, BEYOND = "sc-word", "sc-pair", "sc-beyond"
WRONG, DOUBTED, CUT = "sc-wrong", "sc-doubted", "sc-cut"


def marked_sentences(
    sentences: Sequence[str],
    language: str,
    scorer: RougeScorer | None = None,
    restored: Mapping[int, str | None] | None = None,
    marks: Sequence[Mark] = (),
) -> list[Html]:
    """`restored` has sentences, by their number, as they were before the noise garbled them."""
    split = [chunks(text, language) for text in sentences]
    words = [word for sentence in split for word in sentence]
    cut, shades = len(words), [""] * len(words)
    if scorer:
        kept = truncate(lines_of("\n".join(sentences)), scorer.settings, language)
        cut = sum(word_count(line.decode(errors="ignore"), language) for line in kept)
        shades = _matches(words[:cut], scorer) + [BEYOND] * (len(words) - cut)
    marked, start = [], 0
    for number, (text, own) in enumerate(zip(sentences, split, strict=True)):
        said = (restored or {}).get(number)
        shown, before = _with_errors(own, chunks(said, language) if said else own)
        for place, notes in _notes(text, own, [m for m in marks if m.sentence == number]).items():
            shown[place] = tag(f"span.{DOUBTED}", shown[place], title="\n".join(notes))
        if start <= cut < start + len(own):
            before[cut - start].insert(0, tag(f"span.{CUT}", "cut"))
        marked.append(_shaded(shown, shades[start : start + len(own)], before, language))
        start += len(own)
    return marked


def _shaded(
    words: list[Html], shades: list[str], before: Mapping[int, list[Html]], language: str
) -> Html:
    """What stands `before` a word is no part of the summary, so it gets no shade."""
    pieces: list[tuple[str, Html]] = []
    for place in range(len(words) + 1):
        pieces += [("", extra) for extra in before.get(place, ())]
        pieces += zip(shades[place : place + 1], words[place : place + 1], strict=True)
    space, stretches = "" if is_segmented(language) else " ", []
    for shade, run in groupby(pieces, key=lambda piece: piece[0]):
        text = join((piece for _, piece in run), space)
        stretches.append(tag(f"span.{shade}", text) if shade else text)
    return join(stretches, space)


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


def _with_errors(heard: list[str], said: list[str]) -> tuple[list[Html], dict[int, list[Html]]]:
    """The heard words, and the lost ones, struck out, by the place that they stand before."""
    shown, lost = list(map(Html.escape, heard)), defaultdict(list)
    # Another case or punctuation makes no other word.
    spoken = ([spoken_word(word) or word for word in words] for words in (said, heard))
    for edit in Levenshtein.editops(*spoken):
        if edit.tag != "insert":
            lost[edit.dest_pos].append(tag("del", said[edit.src_pos]))
        if edit.tag != "delete":
            shown[edit.dest_pos] = tag(f"span.{WRONG}", heard[edit.dest_pos])
    return shown, lost


def _notes(text: str, words: list[str], marks: Sequence[Mark]) -> dict[int, list[str]]:
    """By the place of each word that a mark touches."""
    notes, end = {}, 0
    for place, word in enumerate(words if marks else ()):
        start = max(text.find(word, end), end)
        end = start + len(word)
        if touching := [mark.note for mark in marks if mark.start < end and start < mark.end]:
            notes[place] = touching
    return notes
