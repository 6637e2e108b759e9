"""Fits the weights that find sentence ends in text without punctuation.

    python -m benchmarks.fit_boundaries FOLDER_WITH_THE_CORPORA

It learns from CNN articles, their quoted speech a second time, and AMI's manual transcripts. The
threshold is chosen on CNN articles that were held out. The earnings calls are only measured on.
"""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import pyarrow.parquet as parquet
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from benchmarks.bench import Bench, markdown
from summarizers.text import unpunctuated
from summarizers.text.sentences import split_sentences

_ARTICLES, _QUOTED_ARTICLES, _HELD_OUT = 4000, 30_000, 200
_QUOTATION = re.compile(r'["“]([A-Z][^"“”]{60,})["”]')
_HAS_WORD = re.compile(r"\w")

Text = tuple[list[str], list[int]]
"""Words, and after how many of them each sentence ends."""


def running(sentences: Iterable[str]) -> Text:
    split = [words for text in sentences if (words := list(filter(_HAS_WORD.search, text.split())))]
    return [word for words in split for word in words], list(accumulate(map(len, split)))


def f1(texts: Sequence[Text], found: Iterable[list[int]]) -> float:
    """Of the inner boundaries, each of which must be at the very word."""
    pairs = [(set(ends[:-1]), set(own[:-1])) for (_, ends), own in zip(texts, found, strict=True)]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def measure(bench: Bench) -> str:
    calls = [running(documents) for documents in _sentences(bench.data / "earnings/manual.jsonl")]
    ours = f1(calls, (unpunctuated.passage_ends(words, "en") for words, _ in calls))
    windows = f1(calls, (unpunctuated.window_ends(len(words)) for words, _ in calls))
    return markdown(["Boundaries", "F1"], [["Ours", f"{ours:.2f}"], ["Windows", f"{windows:.2f}"]])


def fit(data: Path) -> None:
    column = parquet.read_table(data / "cnn", columns=["article"])["article"]
    articles = column[: _HELD_OUT + _QUOTED_ARTICLES].to_pylist()
    held_out, articles = articles[:_HELD_OUT], articles[_HELD_OUT:]
    news = (s for text in articles[:_ARTICLES] for s in split_sentences(text))
    quotations = (found for text in articles for found in _QUOTATION.findall(text))
    speech = (s for text in quotations for s in re.split(r"(?<=[a-z]{3}[.?!]) ", text))
    meetings = " ".join(s for texts in _sentences(data / "ami-manual.jsonl") for s in texts)
    texts = [running(news), running(speech), running(re.split(r" [.?] ", meetings))]
    indices = np.concatenate([unpunctuated.features(words) for words, _ in texts])
    labels = np.concatenate([np.isin(np.arange(len(words)), ends) for words, ends in texts])
    starts = np.arange(0, indices.size + 1, indices.shape[1], dtype=np.int32)
    ones = np.ones(indices.size, np.float32)
    rows = sparse.csr_matrix((ones, indices.ravel(), starts), (len(labels), unpunctuated.WEIGHTS))
    learner = SGDClassifier(
        "log_loss", alpha=3e-7, learning_rate="constant", eta0=0.02, max_iter=3, tol=None,
        random_state=0,
    )  # fmt: skip
    weights = learner.fit(rows, labels).coef_[0]
    scale = float(np.abs(weights).max() / 127)
    rounded = np.round(weights / scale).astype(np.int8)
    tests = [running(split_sentences(text)) for text in held_out]
    odds = [(rounded * scale)[unpunctuated.features(words)].sum(axis=1) for words, _ in tests]
    biases = (float(learner.intercept_[0] + step) for step in np.arange(0, 2.1, 0.25))
    score, bias = max((f1(tests, (unpunctuated.best_ends(o + b) for o in odds)), b) for b in biases)
    print(f"{len(labels):,} words; F1 on held-out articles: {score:.3f}")
    np.savez_compressed(unpunctuated.MODEL_FILE, weights=rounded, scale=scale, bias=bias)


def _sentences(path: Path) -> list[list[str]]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [[text for document in row["documents"] for text in document] for row in rows]


if __name__ == "__main__":
    fit(Path(sys.argv[1]))
