"""The manual's tables of the denoiser and of learned-coverage."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, markdown
from benchmarks.mixtures import Mixer, Mixture, articles
from sumcurve.analysis.figures import score, signed
from sumcurve.analysis.statistics import holm, paired_p_values
from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import PAPER_FLAGS, parse_flags
from sumcurve.noise.detokenizing import detokenized
from sumcurve.topic import Topic
from summarizers.budget import Budget
from summarizers.coverage import search
from summarizers.coverage.system import estimate, worth_of
from summarizers.denoise.denoiser import denoise
from summarizers.filters import filtered
from summarizers.spec import parse_spec
from summarizers.text.analysis import analyse
from summarizers.text.source import Source

BUDGET = Budget(words=100)
COVERAGE, READABLE = "learned-coverage", "learned-coverage:readable=true"
NOISES: dict[str, Callable[[Mixer], Mixture]] = {
    "Clean": Mixer.clean,
    "`near-duplicate=5`": lambda mixer: mixer.simulated("near-duplicate", 5),
    "`boilerplate=2`": lambda mixer: mixer.simulated("boilerplate", 2),
    "`boilerplate=5`": lambda mixer: mixer.simulated("boilerplate", 5),
    "`off-topic=5`": lambda mixer: mixer.simulated("off-topic", 5),
    "`other-stories=5`": lambda mixer: mixer.simulated("other-stories", 5),
    "30 stray documents": lambda mixer: mixer.stray_documents(3),
    "1 other story of 5 documents": lambda mixer: mixer.stories(1),
    "8 other stories of 5 documents": lambda mixer: mixer.stories(8),
}


def under_noise(bench: Bench) -> str:
    """KL-Sum and Submodular with and without `denoise=true`, and learned-coverage by itself."""
    systems = ["kl", "kl:denoise=true", "submodular", "submodular:denoise=true", COVERAGE]
    twins, alone, clean = [], [], np.empty(0)
    for name, noise in NOISES.items():
        recalls, drops = [], []
        for topic in bench.duc:
            mixture = noise(Mixer(topic, bench.duc))
            source = Source(mixture.documents)
            recalls.append([_recalls(topic, _summary(spec, source)) for spec in systems])
            drops.append(_drops(source, mixture))
        means = np.mean(recalls, axis=0)
        clean = means if name == "Clean" else clean
        cells = [_won_back(clean[n, 0], means[n, 0], means[n + 1, 0]) for n in (0, 2)]
        own, foreign, undecided = np.mean(drops, axis=0)
        twins.append([name, *cells, _share(foreign), _share(own), round(undecided * len(drops))])
        alone.append([name, _pair(means[-1]), " / ".join(map(_share, means[-1] / clean[-1]))])
    header = ["Input", "KL-Sum", "Submodular", "Foreign kept", "Own kept", "No story leads"]
    return markdown(header, twins) + "\n\n" + markdown(["Input", COVERAGE, "Of clean"], alone)


def other_texts(bench: Bench) -> str:
    """Single articles with foreign sentences, and clean text of other kinds."""
    news = _news(bench)
    mixtures = (Mixer(topic, news).simulated("off-topic", 2) for topic in news)
    own, foreign, _ = np.mean([_drops(Source(each.documents), each) for each in mixtures], axis=0)
    opinosis = ReadOptions(
        references=bench.data / "opinosis/summaries-gold", sentence_per_line=True
    )
    corpora = {
        "CNN": news,
        "ACLSum": list(map(detokenized, aclsum_topics())),
        "TeMário": read_corpus(bench.data / "temario.jsonl", ReadOptions(language="pt")).topics,
        "AMI": read_corpus(bench.data / "ami-manual.jsonl").topics,
        "Opinosis": read_corpus(bench.data / "opinosis/topics", opinosis).topics,
    }
    rows = [[name, len(topics), *_harm(topics)] for name, topics in corpora.items()]
    header = ["Clean corpus", "Topics", "Words dropped", "At worst", "KL-Sum's change", COVERAGE]
    mixed = f"CNN under off-topic=2: {_share(own)} own and {_share(foreign)} foreign kept."
    return f"{mixed}\n\n{markdown(header, rows)}"


def speed(bench: Bench) -> str:
    """From raw text, beside LexRank. A larger input is that many topics' sentences in one story."""
    rows = []
    for size, count in ((1, 50), (3, 10), (10, 5), (30, 3)):
        mixers = (Mixer(topic, bench.duc) for topic in bench.duc[:count])
        inputs = [mixer.stray_sentences(size - 1).documents for mixer in mixers]
        own, peer = (_seconds(f, inputs) for f in (denoise, lambda s: _summary("lexrank", s)))
        rows.append([f"{size}×", f"{own * 1000:.0f}", f"{own / peer:.1f}"])
    return markdown(["Size", "CPU ms a topic", "Times LexRank's"], rows)


def modes(bench: Bench) -> str:
    """learned-coverage's modes on DUC 2004, each tested against the best published system."""
    ways: dict[str, Callable[[Source], list[str]]] = {
        "Default": lambda source: _summary(COVERAGE, source),
        "Default, CNN background": lambda source: _summary(COVERAGE, source, bench.background),
        "Whole sentences": _whole_sentences,
        "`readable=true`": lambda source: _summary(READABLE, source),
    }
    published, rows = _published(bench), []
    rivals = np.array(list(published.values()))
    best = rivals.mean(axis=1).argmax(axis=0)
    for name, way in ways.items():
        summaries = [way(Source(topic.documents)) for topic in bench.duc]
        recalls = np.array(list(map(_recalls, bench.duc, summaries)))
        length = np.mean([min(len(" ".join(each).split()), 100) for each in summaries])
        leads = [_lead(recalls[:, n], rivals[:, :, n], best[n]) for n in (0, 1)]
        rows.append([name, _pair(recalls.mean(axis=0)), f"{length:.0f}", *leads])
    rows += [[list(published)[n], _pair(rivals[n].mean(axis=0)), "", "", ""] for n in best]
    news = _news(bench)
    singles = [
        [spec, _pair(np.mean([_recalls(t, _summary(spec, Source(t.documents))) for t in news], 0))]
        for spec in (COVERAGE, READABLE, "lead")
    ]
    header = ["DUC 2004", "Recall", "Words scored", "ROUGE-1 lead", "ROUGE-2 lead"]
    return markdown(header, rows) + "\n\n" + markdown(["CNN", "Recall"], singles)


def _news(bench: Bench) -> list[Topic]:
    """The denoiser was fitted on the first file."""
    return articles(sorted((bench.data / "cnn").glob("*.parquet"))[-1], 300)


def _summary(typed: str, source: Source, background: Path | None = None) -> list[str]:
    spec = parse_spec(typed)
    models = {"background": background} if spec.name == COVERAGE else {}
    chosen = spec.built_in.run(source, BUDGET, spec.values | models)
    return [source.sentences[index] for index in chosen.indices]


def _whole_sentences(source: Source) -> list[str]:
    """The default search, held within the budget, so that it cannot fit a sentence to the cut."""
    found, _, concepts, chances, _ = estimate(source, None)
    distinct = found.story.distinct
    worth, every = worth_of(concepts, chances), np.ones(len(distinct), dtype=bool)
    return [distinct.texts[row] for row in search.choose(distinct, concepts, worth, BUDGET, every)]


def _recalls(topic: Topic, sentences: Iterable[str]) -> list[float]:
    scorer = RougeScorer(topic.references, parse_flags(PAPER_FLAGS))
    return [each.recall for each in scorer.score("\n".join(sentences)).values()]


def _drops(source: Source, mixture: Mixture) -> tuple[float, float, bool]:
    """The shares of own and foreign sentences that stay, themselves or as a kept twin."""
    shown, stays = filtered(source, {"denoise": True}), np.ones(len(source), dtype=bool)
    stays[[each.sentence for each in shown.dropped if each.twin is None]] = False
    is_own = np.array(mixture.is_own)
    foreign = stays[~is_own].mean() if not is_own.all() else np.nan
    return stays[is_own].mean(), foreign, bool(shown.notes)


def _harm(topics: Sequence[Topic]) -> Iterator[str]:
    lost, recalls = [], []
    for topic in topics:
        source = Source(topic.documents, topic.language)
        left = filtered(source, {"denoise": True}).source
        lost.append(
            1 - len(" ".join(left.sentences).split()) / len(" ".join(topic.sentences).split())
        )
        specs = ("kl", "kl:denoise=true", COVERAGE)
        recalls.append([_recalls(topic, _summary(spec, source)) for spec in specs])
    plain, cleaned, coverage = np.mean(recalls, axis=0)
    yield from (_share(np.mean(lost)), _share(max(lost)), signed(cleaned[0] - plain[0]))
    yield _pair(coverage)


def _seconds(function: Callable[[Source], object], inputs: list[list[list[str]]]) -> float:
    for documents in inputs:
        function(Source(documents))  # Loads the word lists, and fills the stemmer's memory.
    analyse.cache_clear()
    started = time.process_time()
    for documents in inputs:
        function(Source(documents))
    return (time.process_time() - started) / len(inputs)


def _published(bench: Bench) -> dict[str, list[list[float]]]:
    lines = (bench.data / "duc2004/published-summaries.jsonl").read_text("utf-8").splitlines()
    texts = {(row["system"], row["topic"]): row["summary"] for row in map(json.loads, lines)}
    return {
        system: [_recalls(topic, [texts[system, topic.id]]) for topic in bench.duc]
        for system in dict.fromkeys(system for system, _ in texts)
    }


def _lead(own: np.ndarray, rivals: np.ndarray, best: int) -> str:
    """Its p-value alone, and after Holm's correction for every pair of the systems."""
    differences = np.array([a - b for a, b in combinations([own, *rivals], 2)])
    p = paired_p_values(differences)
    return f"{signed(differences[best].mean())} (p {p[best]:.3f}, corrected {holm(p)[best]:.2f})"


def _won_back(clean: float, noisy: float, cleaned: float) -> str:
    share = f" ({(cleaned - noisy) / (clean - noisy):.0%})" if clean != noisy else ""
    return f"{score(noisy)} → {score(cleaned)}{share}"


def _pair(recalls: Iterable[float]) -> str:
    return " / ".join(map(score, recalls))


def _share(share: float) -> str:
    return "" if np.isnan(share) else f"{share:.1%}"
