"""How well a noise that was fitted on ten pairs predicts the other pairs, and how fast it is."""

import subprocess
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import truediv
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from benchmarks.bench import Bench, add_corpus, command, markdown
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus
from sumcurve.library.corpora import default_budget
from sumcurve.library.prediction import predictions
from sumcurve.noise import registry
from sumcurve.noise.alignment.by_order import trace_by_order
from sumcurve.noise.detokenizing import detokenized
from sumcurve.noise.fitted.applying import perturb
from sumcurve.noise.fitted.fitting import fit
from sumcurve.noise.fitted.model import parse_word
from sumcurve.noise.sound_alikes import sound_alikes
from sumcurve.noise.twins import Pair
from sumcurve.topic import Topic
from summarizers.budget import Budget
from summarizers.text.sentences import split_sentences

_FITTED_ON, _DRAWS = 10, range(3)
_SCANNED_ARTICLES, _SCANNED_SENTENCES = 34, 18
_SPEECH_ERRORS = 0.165


def prediction(bench: Bench) -> str:
    rows = []
    for name, pairs in _sets(bench):
        model, tested = fit(pairs[:_FITTED_ON]), pairs[_FITTED_ON:]
        rate = float(np.mean([trace_by_order(*pair)[1] for pair in tested]))
        level = min(rate / _SPEECH_ERRORS, 4)
        fitted = [
            (p, [perturb(p.clean, 1, Random(f"{p.clean.id} {n}"), model) for n in _DRAWS])
            for p in tested
        ]
        speech = [(p, [registry.perturb(p.clean, "speech", level, 0)]) for p in tested]
        budget = Budget(words=default_budget([pair.clean for pair in pairs]))
        found = (predictions(bench.empty_home(), cases, budget) for cases in (fitted, speech))
        for ours, theirs in zip(*found, strict=True):
            figures = (ours.clean, ours.real, ours.predicted, theirs.predicted)
            rows.append([name, f"{rate:.0%}", ours.metric, *(f"{x:.3f}" for x in figures)])
    return markdown(["Set", "Word errors", "Metric", "Clean", "Real", "Fitted", "`speech`"], rows)


def speed(bench: Bench) -> str:
    """AMI's meetings are joined in twos, and the ten longest of those have 10,000 words each."""
    meetings = _pairs(bench, "ami-manual.jsonl", "ami-asr.jsonl")
    joined = [
        Pair(*(replace(a, documents=a.documents + b.documents) for a, b in zip(*two, strict=True)))
        for two in zip(meetings[::2], meetings[1::2], strict=True)
    ]
    pairs = sorted(joined, key=lambda pair: -len(pair.clean.sentences))[:_FITTED_ON]
    words = sum(len(text.split()) for pair in pairs for text in pair.clean.sentences)
    home = bench.empty_home()
    for name, topics in zip(("clean", "noisy"), zip(*pairs, strict=True), strict=True):
        add_corpus(home, name, topics)
    whole = command(home, "train", "noise", "ami", "clean", "noisy").seconds
    fitting = _seconds(partial(fit, pairs))
    model, topics = fit(pairs), [pair.clean for pair in meetings]
    noises = [
        lambda: [perturb(topic, 1, Random(0), model) for topic in topics],
        lambda: [registry.perturb(topic, "speech", 1, 0) for topic in topics],
    ]
    ours, speech = map(_seconds_from_cold, noises)
    again = truediv(*(min(_seconds(noise), _seconds(noise)) for noise in noises))
    return (
        f"Ten pairs of {words // len(pairs):,} words: fitting takes {fitting:.1f} s, and the whole "
        f"command with its check {whole:.1f} s. Applying takes {ours / speech:.2f} times `speech`, "
        f"and {again:.2f} times on text that both have seen before."
    )


def _seconds_from_cold(noise: Callable[[], object]) -> float:
    """As in a new worker, which has not looked up any word's sound-alikes yet."""
    sound_alikes.cache_clear()
    parse_word.cache_clear()
    return _seconds(noise)


def _seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _sets(bench: Bench) -> Iterator[tuple[str, Sequence[Pair]]]:
    yield "AMI", _pairs(bench, "ami-manual.jsonl", "ami-asr.jsonl")
    for name in ("amazon", "rev-kaldi", "librispeech"):
        yield f"Earnings, {name}", _pairs(bench, "earnings/manual.jsonl", f"earnings/{name}.jsonl")
    articles = [
        replace(article, documents=[article.sentences[:_SCANNED_SENTENCES]])
        for article in bench.cnn_articles(_SCANNED_ARTICLES)
    ]
    yield "CNN, tesseract", [Pair(article, _scanned(bench, article)) for article in articles]


def _pairs(bench: Bench, clean: str, noisy: str) -> list[Pair]:
    options = ReadOptions(no_references=clean.startswith("earnings"))
    sides = (read_corpus(bench.data / name, options).topics for name in (clean, noisy))
    return [Pair(*map(detokenized, both)) for both in zip(*sides, strict=True)]


def _scanned(bench: Bench, article: Topic) -> Topic:
    """The article printed small, blurred and grainy, as tesseract reads it."""
    lines = textwrap.wrap(" ".join(article.sentences), 95, break_on_hyphens=False)
    page = Image.new("L", (800, 20 * len(lines) + 40), 255)
    font = ImageFont.truetype("DejaVuSerif.ttf", 14)
    ImageDraw.Draw(page).multiline_text((20, 20), "\n".join(lines), 0, font, spacing=6)
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(1.15)), float)
    grain = np.random.default_rng(0).normal(0, 19, pixels.shape)
    path = bench.scratch / "page.png"
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(path)
    read = subprocess.check_output(
        ["tesseract", path, "-", "--psm", "6"], text=True, env={"OMP_THREAD_LIMIT": "1"}
    )
    return replace(article, documents=[split_sentences(" ".join(read.split()))])
