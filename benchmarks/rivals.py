"""Our systems beside published outputs and sumy's, and on a very large topic.

python -m benchmarks.rivals DATA
python -m benchmarks.rivals DATA --large [SPEC]... [--sentences N] [--background FOLDER]
"""

import argparse
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from threadpoolctl import threadpool_limits

from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import open_pairs, read_corpus
from sumcurve.metrics.rouge.gauge import RecallGauge
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import PAPER_FLAGS, parse_flags
from sumcurve.topic import Topic
from summarizers import Budget, InputError
from summarizers.cpsum.training import learn_background
from summarizers.registry import SYSTEMS
from summarizers.spec import parse_spec
from summarizers.text.analysis import analyse
from summarizers.text.language import get_language
from summarizers.text.sentences import split_sentences
from summarizers.text.source import Source
from summarizers.text.words import word_count

BUDGET = Budget(words=100)
PUBLISHED = {"icsi": "ICSISumm", "submodular": "Submodular"}
SUMY = {
    "random": "random.RandomSummarizer",
    "lexrank": "lex_rank.LexRankSummarizer",
    "textrank": "text_rank.TextRankSummarizer",
    "lsa": "lsa.LsaSummarizer",
    "sumbasic": "sum_basic.SumBasicSummarizer",
    "kl": "kl.KLSummarizer",
    "luhn": "luhn.LuhnSummarizer",
}
# sumy's KL-Sum ranks every sentence, at a cost that grows with the cube of their number.
FIRST_TOPICS = {"kl": 10}
LARGE_SENTENCES = 50_000
_BACKGROUND_PAIRS = 5_000
_ROUGE = parse_flags(PAPER_FLAGS)
_WARM_UP = Topic("warm-up", [["Rain fell on the town.", "Rain shut the roads."]], [])

Summarizer = Callable[[Topic], list[str]]


@dataclass(frozen=True)
class Result:
    rouge_1: float
    rouge_2: float
    milliseconds: float
    """CPU time for a topic."""


def measure(data: Path) -> str:
    """Two Markdown tables on DUC 2004 at 100 words."""
    folder = data / "duc2004"
    topics = read_corpus(folder / "docs", ReadOptions(references=folder / "models")).topics
    with threadpool_limits(1):
        published = beside_published(topics, folder / "published-summaries.jsonl")
        return f"{published}\n\n{beside_sumy(topics)}"


def beside_published(topics: Sequence[Topic], outputs: Path) -> str:
    with outputs.open(encoding="utf-8") as file:
        texts = {(row["system"], row["topic"]): row["summary"] for row in map(json.loads, file)}
    lines = [
        "| System | ROUGE-1 | Published | ROUGE-2 | Published | CPU ms a topic |",
        "|---|--:|--:|--:|--:|--:|",
    ]
    for name, label in PUBLISHED.items():
        ours = evaluate(our_summarizer(name), topics)
        rouge_1, rouge_2 = _recalls([texts[label, topic.id] for topic in topics], topics)
        lines.append(
            f"| `{name}` | {ours.rouge_1:.3f} | {rouge_1:.3f} | {ours.rouge_2:.3f} | {rouge_2:.3f} "
            f"| {ours.milliseconds:.0f} |"
        )
    return "\n".join(lines)


def beside_sumy(topics: Sequence[Topic]) -> str:
    lines = [
        f"| System | Topics | ROUGE-1 | sumy {version('sumy')} | CPU ms a topic | sumy "
        "| Times as fast |",
        "|---|--:|--:|--:|--:|--:|--:|",
    ]
    for name in SUMY:
        used = topics[: FIRST_TOPICS.get(name)]
        ours, theirs = evaluate(our_summarizer(name), used), evaluate(sumy_summarizer(name), used)
        lines.append(
            f"| `{name}` | {len(used)} | {ours.rouge_1:.3f} | {theirs.rouge_1:.3f} "
            f"| {ours.milliseconds:,.2f} | {theirs.milliseconds:,.2f} "
            f"| {theirs.milliseconds / ours.milliseconds:,.1f} |"
        )
    return "\n".join(lines)


def evaluate(summarizer: Summarizer, topics: Sequence[Topic]) -> Result:
    """Imports and word lists are loaded before the clock starts, for both sides."""
    summarizer(_WARM_UP)
    start = time.process_time()
    summaries = ["\n".join(summarizer(topic)) for topic in topics]
    milliseconds = 1000 * (time.process_time() - start) / len(topics)
    return Result(*_recalls(summaries, topics), milliseconds)


def our_summarizer(text: str) -> Summarizer:
    # Each system pays for its own stems and analysis, which a run would share.
    get_language.cache_clear()
    analyse.cache_clear()
    spec = parse_spec(text)
    system, values = spec.built_in, spec.values
    seeds = iter(range(sys.maxsize))

    def summarize(topic: Topic) -> list[str]:
        source = Source(topic.documents, topic.language, next(seeds))
        return [source.sentences[index] for index in system.run(source, BUDGET, values).indices]

    return summarize


def sumy_summarizer(name: str) -> Summarizer:
    """With sumy's stemmer and stop words, our sentences, and our budget on its own ranking."""
    from nltk import word_tokenize
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.nlp.tokenizers import Tokenizer
    from sumy.utils import get_stop_words

    class WordTokenizer:
        """sumy's own, less the sentence splitting that needs nltk_data."""

        def to_words(self, sentence: str) -> tuple[str, ...]:
            return tuple(filter(Tokenizer._is_word, word_tokenize(sentence, preserve_line=True)))

    module, class_name = SUMY[name].split(".")
    peer = getattr(import_module(f"sumy.summarizers.{module}"), class_name)(Stemmer("english"))
    peer.stop_words = get_stop_words("english")
    tokenizer = WordTokenizer()
    random.seed(0)

    def summarize(topic: Topic) -> list[str]:
        chosen: list[str] = []

        # sumy returns document order, in which ROUGE's cut could fall on its best sentence.
        def fill_budget(ranked: list[Any]) -> list[Any]:
            for rated in ranked:
                chosen.append(str(rated.sentence))
                if BUDGET.is_reached(words=sum(map(word_count, chosen)), sentences=len(chosen)):
                    break
            return ranked[: len(chosen)]

        paragraphs = [
            Paragraph([Sentence(sentence, tokenizer) for sentence in document])
            for document in topic.documents
        ]
        peer(ObjectDocumentModel(paragraphs), fill_budget)
        return chosen

    return summarize


def _recalls(summaries: Sequence[str], topics: Sequence[Topic]) -> tuple[float, float]:
    scores = [
        RougeScorer(topic.references, _ROUGE).score(summary)
        for summary, topic in zip(summaries, topics, strict=True)
    ]
    rouge_1, rouge_2 = (fmean(each[metric].recall for each in scores) for metric in _ROUGE.metrics)
    return rouge_1, rouge_2


def measure_large(
    data: Path,
    background: Path | None = None,
    specs: Sequence[str] = (),
    sentences: int = LARGE_SENTENCES,
) -> str:
    """Peak memory and CPU time of each system on one topic of distinct CNN sentences.

    Without `background`, CPSum learns one from 5,000 further articles.
    """
    pairs = open_pairs(data / "cnn").texts
    seen: set[str] = set()
    documents, references = [], []
    for article, highlights in pairs:
        fresh = [text for text in dict.fromkeys(split_sentences(article)) if text not in seen]
        documents.append(fresh[: sentences - len(seen)])
        references.append(highlights)
        seen.update(documents[-1])
        if len(seen) == sentences:
            break
    topic = Topic("large", documents, references[:4])
    lines = ["| System | Peak memory, MB | CPU seconds | Outcome |", "|---|--:|--:|---|"]
    # A spawned child would report this process's peak as its own; one from a fork server does not.
    context = multiprocessing.get_context("forkserver")
    with tempfile.TemporaryDirectory() as scratch:
        if background is None:
            background = Path(scratch, "background")
            learn_background(islice(pairs, _BACKGROUND_PAIRS)).save(background)
        for spec in specs or SYSTEMS:
            with ProcessPoolExecutor(1, context) as child:
                megabytes, seconds, outcome = child.submit(_run, spec, topic, background).result()
            lines.append(f"| `{spec}` | {megabytes:,.0f} | {seconds:.1f} | {outcome} |")
    return "\n".join(lines)


def _run(text: str, topic: Topic, background: Path) -> tuple[float, float, str]:
    spec = parse_spec(text)
    arguments: dict[str, Any] = spec.values
    for name, parameter in spec.built_in.parameters.items():
        if parameter.model_kind:
            arguments[name] = background if parameter.model_kind == "cpsum" else None
    if spec.built_in.is_oracle:
        arguments["gauge"] = RecallGauge(topic.references, _ROUGE, topic.language)
    start = time.process_time()
    try:
        with threadpool_limits(1):
            summary = spec.built_in.run(Source(topic.documents), BUDGET, arguments)
        outcome = " ".join(["Done.", *summary.warnings])
    except InputError as refusal:
        outcome = f"Refused: {refusal}"
    seconds = time.process_time() - start
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit
    return peak / 1e6, seconds, outcome


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Our systems beside their peers.")
    parser.add_argument("data", type=Path, help="the folder that holds duc2004/ and cnn/")
    parser.add_argument(
        "--large", nargs="*", metavar="SPEC", help="run these systems, or all, on one large topic"
    )
    parser.add_argument("--background", type=Path, help="a trained CPSum background for --large")
    parser.add_argument("--sentences", type=int, default=LARGE_SENTENCES, help="size for --large")
    given = parser.parse_args()
    if given.large is None:
        print(measure(given.data))
    else:
        print(measure_large(given.data, given.background, given.large, given.sentences))
