"""Whole runs and LexRank beside sumy, ten times the topics, and what a run itself costs."""

import os
import resource
import time
from dataclasses import replace
from itertools import islice
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench, add_corpus, command, markdown
from benchmarks.rivals import evaluate, our_summarizer, sumy_summarizer
from store.runs import get_run
from sumcurve.corpora.reading import open_pairs
from sumcurve.noise.registry import perturb
from sumcurve.topic import Topic
from summarizers.text.sentences import split_sentences
from tests.endpoint import KEY, MODEL, StandIn

_SYSTEMS = ("optimal", "random", "lead", "centroid", "lexrank", "cpsum:background=cnn")
TABLE_2 = [part for system in _SYSTEMS for part in ("--system", system)]
# sumy needs a minute or so for each.
_OVERSAMPLED_TOPICS = 3
_MANY_TOPICS = 2000


def table_2(bench: Bench) -> str:
    add_corpus(home := bench.home_with_background(), "duc2004", bench.duc)
    first, again = (command(home, "run", "duc2004", *TABLE_2).seconds for _ in range(2))
    peer = sumy_summarizer("lexrank")
    peer(bench.duc[0])
    started = time.perf_counter()
    for topic in bench.duc:
        peer(topic)
    theirs = time.perf_counter() - started
    rows = [
        ["sumy's LexRank on the original alone, after start-up", f"{theirs:.1f}", ""],
        ["All of Table 2, empty store", f"{first:.1f}", f"{first / theirs:.2f} of sumy's"],
        ["The same again, from the store", f"{again:.2f}", f"{again / first:.3f} of the first"],
    ]
    return markdown(["DUC 2004", "Wall seconds", "Ratio"], rows)


def lexrank(bench: Bench) -> str:
    grown = [
        replace(topic, documents=perturb(topic, "oversample", 10, 0).texts)
        for topic in bench.duc[:_OVERSAMPLED_TOPICS]
    ]
    rows = []
    for name, topics in (("Original", bench.duc), ("`oversample=10`", grown)):
        with threadpool_limits(1):
            ours = evaluate(our_summarizer("lexrank"), topics).milliseconds
            theirs = evaluate(sumy_summarizer("lexrank"), topics).milliseconds
        rows.append([name, len(topics), f"{ours:,.1f}", f"{theirs:,.0f}", f"{theirs / ours:,.0f}"])
    return markdown(["LexRank", "Topics", "CPU ms a topic", "sumy", "Times as fast"], rows)


def scaling(bench: Bench) -> str:
    """Table 2's grid, with CNN articles as topics."""
    pairs = islice(open_pairs(bench.data / "cnn").texts, 3000)
    topics = [
        Topic(str(n), [split_sentences(text)], [gist]) for n, (text, gist) in enumerate(pairs)
    ]
    costs = {}
    for size in (len(topics) // 10, len(topics)):
        add_corpus(home := bench.home_with_background(), "news", topics[:size])
        costs[size] = command(home, "run", "news", *TABLE_2)
    least = min(costs.values())
    rows = [
        [
            f"{size:,}",
            f"{s:.1f}",
            f"{s / least.seconds:.1f}",
            f"{mb:,.0f}",
            f"{mb / least.megabytes:.2f}",
        ]
        for size, (s, mb, _) in costs.items()
    ]
    return markdown(["Topics", "Wall seconds", "Ratio", "Peak MB, all processes", "Ratio"], rows)


def cpu_a_summary(bench: Bench) -> str:
    """What a run costs beyond its systems, which here take next to no time."""
    add_corpus(home := bench.empty_home(), "cnn", bench.cnn_articles(_MANY_TOPICS))
    systems = ["--system", "lead", "--system", f"llm:model={MODEL}"]
    with (
        StandIn() as server,
        patch.dict(os.environ, OPENAI_BASE_URL=server.url, OPENAI_API_KEY=KEY),
    ):
        before = _cpu_seconds_of_children()
        cost = command(home, "run", "cnn", *systems, "--noise", "off-topic=2")
        seconds = _cpu_seconds_of_children() - before
    with home.open() as db:
        summaries = get_run(db, 1).done
    row = [f"{summaries:,}", f"{cost.seconds:.1f}", f"{1000 * seconds / summaries:.1f}"]
    return markdown(["Summaries", "Wall seconds", "CPU ms a summary, all processes"], [row])


def _cpu_seconds_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
