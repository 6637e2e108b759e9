"""The features that rest on the training documents, and the counts behind them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from summarizers.keyphrases.candidates import MAX_WORDS, Candidates
from summarizers.keyphrases.tally import Tally
from summarizers.text.keys import pair_keys, term_keys

_MODEL_ORDER = 4
_BACKOFF = 0.4
_ENDING_LETTERS = 3
_CUES = ("word before", "word after", "first ending", "last ending")


@dataclass(frozen=True)
class Domain:
    grams: Tally
    """Every run of one to five words; keyed once for each document where it is a key phrase."""
    words: Tally
    """Every word; keyed once for each document where it is part of a key phrase."""
    cues: Tally
    """The words around candidates and the endings of their own; keyed for key phrases."""
    size: int
    """Words of running text."""

    @classmethod
    def of_document(
        cls, candidates: Candidates, copies: np.ndarray, is_key: np.ndarray
    ) -> "Domain":
        tokens = candidates.tokens
        grams = candidates.gram_keys[candidates.is_gram]
        repeats = copies[tokens.rows[np.nonzero(candidates.is_gram)[1]]]
        distinct_grams, places = np.unique(grams, return_inverse=True)
        is_key_gram = np.isin(distinct_grams, candidates.keys[is_key])
        places_of_words = candidates.word_values(np.arange(len(tokens.keys)))[:, is_key]
        key_words = tokens.keys[places_of_words[~np.isnan(places_of_words)].astype(int)]
        words = np.unique(tokens.keys)
        cues = _cue_keys(candidates)[:, candidates.starts].ravel()
        return cls(
            Tally.of_document(distinct_grams, np.bincount(places, repeats), is_key_gram),
            Tally.of_document(words, np.ones(len(words)), np.isin(words, key_words)),
            Tally.of_document(cues, np.ones(len(cues)), np.tile(is_key, len(_CUES))),
            int(copies[tokens.rows].sum()),
        )

    @classmethod
    def merged(cls, domains: Sequence["Domain"]) -> "Domain":
        return cls(
            Tally.merged([domain.grams for domain in domains]),
            Tally.merged([domain.words for domain in domains]),
            Tally.merged([domain.cues for domain in domains]),
            sum(domain.size for domain in domains),
        )

    def features(
        self, candidates: Candidates, own: "Domain | None" = None
    ) -> dict[str, np.ndarray]:
        """In training, `own` holds the document's own counts, which are left out."""
        documents, occurrences, keyed = self.grams.look_up(
            candidates.gram_keys, own.grams if own else None
        )
        whole = (candidates.lengths - 1, candidates.firsts[candidates.starts])
        word_documents, _, word_keyed = self.words.look_up(
            candidates.tokens.keys, own.words if own else None
        )
        word_rates = (word_keyed + 0.3) / (word_documents + 1)
        word_rates = candidates.word_values(np.where(candidates.tokens.is_stop, np.nan, word_rates))
        _, cue_seen, cue_keyed = self.cues.look_up(_cue_keys(candidates), own.cues if own else None)
        cue_rates = (cue_keyed + 0.5) / (cue_seen + 10)
        mentions = np.bincount(candidates.owners)
        size = self.size - (own.size if own else 0)
        return {
            "training documents": documents[whole],
            "keyphraseness": keyed[whole],
            "keyphrase rate": (keyed[whole] + 0.2) / (documents[whole] + 1),
            "mean word keyphrase rate": np.nanmean(word_rates, axis=0),
            "least word keyphrase rate": np.nanmin(word_rates, axis=0),
            "domain model": _mean_log_score(candidates, occurrences, size),
            **{
                f"{cue} rate": candidates.total(rates) / mentions
                for cue, rates in zip(_CUES, cue_rates, strict=True)
            },
        }


def _mean_log_score(candidates: Candidates, occurrences: np.ndarray, size: int) -> np.ndarray:
    """Each candidate's words under a 4-gram model with stupid backoff."""
    firsts, lengths = candidates.firsts[candidates.starts], candidates.lengths
    total = np.zeros(len(candidates))
    for place in range(MAX_WORDS):
        reaching = np.flatnonzero(lengths > place)
        token = firsts[reaching] + place
        score = (occurrences[0, token] + 1) / (size + 1)
        for history in range(1, min(place, _MODEL_ORDER - 1) + 1):
            seen = occurrences[history, token - history]
            context = np.maximum(occurrences[history - 1, token - history], np.maximum(seen, 1))
            score = np.where(seen > 0, seen / context, _BACKOFF * score)
        total[reaching] += np.log(score)
    return total / lengths


def _cue_keys(candidates: Candidates) -> np.ndarray:
    """Cues by mentions. Single words and longer phrases are counted apart."""
    tokens, firsts, lasts = candidates.tokens, candidates.firsts, candidates.lasts
    endings = term_keys([word.casefold()[-_ENDING_LETTERS:] for word in tokens.words])
    before = np.roll(tokens.keys, 1) * tokens.is_joined
    after = np.roll(tokens.keys * tokens.is_joined, -1)
    cues = np.stack([before[firsts], after[lasts], endings[firsts], endings[lasts]])
    lengths = term_keys(["word", "phrase"])[(lasts > firsts).astype(int)]
    return pair_keys(pair_keys(cues, term_keys(_CUES)[:, None]), lengths)
