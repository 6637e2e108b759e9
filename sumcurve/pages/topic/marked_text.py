"""Text word by word: what differs, matches, is garbled or is doubted, and where the budget ends."""

import codecs
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from rapidfuzz.distance import Levenshtein

from sumcurve.metrics.budget import within_budget
from sumcurve.metrics.detail import Mark
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.truncation import lines_of, truncate
from sumcurve.noise.spoken import spoken_word
from sumcurve.pages.blocks import Span, Text, Tone, joined
from summarizers.budget import Budget
from summarizers.text.language import get_language
from summarizers.text.segmenter import is_segmented
from summarizers.text.words import chunks, word_count, words

BUDGET_ENDS, ROUGE_STOPS = Span("budget ends", Tone.CUT), Span("ROUGE stops", Tone.CUT)
MISHEARD = "misheard"


@dataclass
class _Word:
    text: str
    shade: Tone | None = None
    is_different: bool = False
    is_garbled: bool = False
    marks: list[Mark] = field(default_factory=list)
    before: list[Span] = field(default_factory=list)
    after: list[Span] = field(default_factory=list)
    """Labels, and words that the noise took away. They are no part of the summary."""


def marked_sentences(
    sentences: Sequence[str],
    language: str,
    *,
    budget: Budget | None = None,
    scorer: RougeScorer | None = None,
    shared: Collection[str] | None = None,
    restored: Mapping[int, str | None] | None = None,
    marks: Sequence[Mark] = (),
) -> list[Text]:
    """`shared` are the stems that need no mark as different.

    `restored` has sentences, by their number, as they were before the noise garbled them.
    """
    split = [[_Word(text) for text in chunks(sentence, language)] for sentence in sentences]
    flat = [word for sentence in split for word in sentence]
    end = len(flat)
    if budget:
        end = sum(word_count(text, language) for text in within_budget(sentences, budget, language))
        _cut(flat, end, BUDGET_ENDS)
    if scorer:
        read = _words_read(sentences[: budget.sentences if budget else None], scorer, language)
        _shade_matches(flat[:read], scorer)
        if read < end:
            _cut(flat, read, ROUGE_STOPS)
    for number, sentence in enumerate(split):
        if shared is not None:
            _mark_differences(sentence, shared, language)
        if said := (restored or {}).get(number):
            _mark_errors(sentence, chunks(said, language))
        _attach(sentence, sentences[number], [mark for mark in marks if mark.sentence == number])
    return [_text(sentence, "" if is_segmented(language) else " ") for sentence in split]


def stems(texts: Iterable[str], language: str) -> set[str]:
    term = get_language(language).term
    found = (words(chunk, language) for text in texts for chunk in chunks(text, language))
    return {term(word) for each in found for word in each}


def mark_sample(statistic: str, text: Text) -> Span:
    """What came from the input is set apart from what the system made up."""
    return Span(text, Tone.WARY if statistic == MISHEARD else Tone.BOXED)


def _cut(flat: list[_Word], end: int, label: Span) -> None:
    for word in flat[end:]:
        word.shade = Tone.BEYOND
    if end < len(flat):
        flat[end].before.append(label)


def _words_read(sentences: Sequence[str], scorer: RougeScorer, language: str) -> int:
    kept = truncate(lines_of("\n".join(sentences)), scorer.settings, language)
    # A limit in bytes can end inside a character, which this decoder holds back.
    decoder = codecs.getincrementaldecoder("utf-8")
    return sum(word_count(decoder().decode(line), language) for line in kept)


def _shade_matches(read: list[_Word], scorer: RougeScorer) -> None:
    singles = {token for tokens in scorer.reference_tokens for token in tokens}
    pairs = {pair for tokens in scorer.reference_tokens for pair in pairwise(tokens)}
    tokens = [(word, token) for word in read for token in scorer.tokenize(word.text.encode())]
    for word, token in tokens:
        if token in singles:
            word.shade = Tone.WORD_MATCH
    for (first, a), (second, b) in pairwise(tokens):
        if (a, b) in pairs:
            first.shade = second.shade = Tone.PAIR_MATCH


def _mark_differences(sentence: list[_Word], shared: Collection[str], language: str) -> None:
    """Stop words between two words that differ are marked too, so that a phrase stays whole."""
    stop_words, last = get_language(language).stop_words, None
    for number, word in enumerate(sentence):
        own = stems([word.text], language)
        if not own.issubset(shared):
            for each in sentence[number if last is None else last : number + 1]:
                each.is_different = True
            last = number
        elif not own <= stop_words:
            last = None


def _mark_errors(heard: list[_Word], said: list[str]) -> None:
    # Another case or punctuation makes no other word.
    spoken = ([spoken_word(w) or w for w in each] for each in (said, [w.text for w in heard]))
    for edit in Levenshtein.editops(*spoken) if heard else ():
        if edit.tag != "insert":
            is_inside = edit.dest_pos < len(heard)
            extras = heard[edit.dest_pos].before if is_inside else heard[-1].after
            extras.append(Span(said[edit.src_pos], Tone.STRUCK))
        if edit.tag != "delete":
            heard[edit.dest_pos].is_garbled = True


def _attach(sentence: list[_Word], text: str, marks: Sequence[Mark]) -> None:
    """Gives each word the marks that touch it. An invention also gets a label."""
    touched, end = defaultdict(list), 0
    for word in sentence if marks else ():
        start = max(text.find(word.text, end), end)
        end = start + len(word.text)
        word.marks = [mark for mark in marks if mark.start < end and start < mark.end]
        for mark in word.marks:
            touched[mark].append(word)
    for mark, own in touched.items():
        if mark.statistic and mark.statistic != MISHEARD:
            own[-1].after.insert(0, Span(mark.statistic, Tone.TAG, mark.note))


def _text(sentence: list[_Word], space: str) -> Text:
    """Neighbours that are marked alike share one mark."""
    pieces: list[tuple[tuple[Tone | None, bool], Text]] = []
    for word in sentence:
        pieces += [((None, False), extra) for extra in word.before]
        pieces.append(((word.shade, word.is_different), _word_text(word)))
        pieces += [((None, False), extra) for extra in word.after]
    stretches = []
    for (shade, is_different), run in groupby(pieces, key=lambda piece: piece[0]):
        text: Text = joined((piece for _, piece in run), space)
        text = Span(text, Tone.DIFFERENT) if is_different else text
        stretches.append(Span(text, shade) if shade else text)
    return joined(stretches, space)


def _word_text(word: _Word) -> Text:
    text: Text = Span(word.text, Tone.WRONG) if word.is_garbled else word.text
    if not word.marks:
        return text
    notes = "\n".join(mark.note for mark in word.marks)
    return Span(mark_sample(word.marks[0].statistic, text), hover=notes)
