"""Endpoints and local models: their speed, their memory, and one real result."""

import os
import time
from pathlib import Path
from unittest.mock import patch

from benchmarks.bench import Bench, add_corpus, command, markdown
from sumcurve.backends.component import Workspace
from sumcurve.backends.prompts import contents
from sumcurve.home import Home
from sumcurve.systems.local_model import LocalModelSystem
from sumcurve.systems.system import Assignment
from sumcurve.topic import Topic
from summarizers.budget import Budget
from summarizers.spec import parse_spec
from summarizers.text.source import Source
from tests.endpoint import KEY, MODEL, StandIn, longest_line

T5, BART = "google-t5/t5-small", "facebook/bart-large-cnn"
CONCURRENCY, CALLS = 16, 320
WORDS, TOKENS = 50, 75


def endpoint_rate(bench: Bench) -> str:
    """From the first request to the last answer, against a stand-in that takes one second."""
    articles, rows = bench.cnn_articles(CALLS // 4), []
    for jobs in (1, 2, 8):
        home, arrivals = bench.empty_home(), []
        add_corpus(home, "cnn", articles)

        def answer(prompt: str, arrivals: list[float] = arrivals) -> str:
            arrivals.append(time.perf_counter())
            time.sleep(1)
            return longest_line(prompt)

        system = f"llm:model={MODEL}:concurrency={CONCURRENCY}"
        noise = ("--noise", "word-errors=0.1,0.2,0.3", "--seeds", 1)
        with (
            StandIn() as server,
            patch.dict(os.environ, OPENAI_BASE_URL=server.url, OPENAI_API_KEY=KEY),
        ):
            server.answer = answer
            cost = command(home, "run", "cnn", "--system", system, *noise, "--jobs", jobs)
        ideal, seconds = len(arrivals) / CONCURRENCY, max(arrivals) + 1 - min(arrivals)
        rates = [f"{ideal / each:.0%}" for each in (seconds, cost.seconds)]
        rows.append([jobs, len(arrivals), *rates, server.most_at_once])
    return markdown(["--jobs", "Calls", "Of the ideal rate", "With start-up", "Most at once"], rows)


def batching(bench: Bench) -> str:
    rows = [_against_a_loop(bench, T5, 64), _against_a_loop(bench, BART, 16)]
    return markdown(["Model", "Articles", "Loop, CPU s", "sumcurve", "Speed", "Same text"], rows)


def _against_a_loop(bench: Bench, name: str, count: int) -> list[object]:
    """The loop gets the very prompts, already cut to the context. Loading is not timed."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    spec = parse_spec(f"hf:model={name}:max_tokens={TOKENS}")
    system = LocalModelSystem(spec, Workspace(Home(Path()), Path()))
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name)
    context = getattr(model.config, "max_position_embeddings", tokenizer.model_max_length)
    given = [
        Assignment(Source(t.documents), Budget(words=WORDS)) for t in bench.cnn_articles(count)
    ]
    prompts = [
        system.first_prompts(each, lambda sent: len(tokenizer.encode(contents(sent))) <= context)[0]
        for each in given
    ]
    system.summarize(Assignment(Source([["Rain fell."]]), Budget(words=1)))
    model.generate(**tokenizer("Rain fell.", return_tensors="pt"), max_new_tokens=2, min_length=0)

    started, texts = time.process_time(), []
    for prompt in prompts:
        encoded = tokenizer(contents(prompt), return_tensors="pt")
        [row] = model.generate(
            **encoded, num_beams=1, max_new_tokens=TOKENS, no_repeat_ngram_size=3
        )
        texts.append(tokenizer.decode(row, skip_special_tokens=True))
    loop = time.process_time() - started
    summaries = dict(system.summarize_all(given))
    ours = time.process_time() - started - loop
    same = sum(
        "".join(summaries[n].text.split()) == "".join(t.split()) for n, t in enumerate(texts)
    )
    return [name, count, f"{loop:.1f}", f"{ours:.1f}", f"{loop / ours:.1f}×", f"{same} of {count}"]


def copies_of_weights(bench: Bench) -> str:
    """On a few short texts, so that the weights are most of the memory."""
    topics = [Topic(t.id, [t.sentences[:3]], t.references) for t in bench.cnn_articles(4)]
    rows = []
    for settings, jobs in (("", 1), ("", 2), (":max_tokens=8,9,10", 2)):
        home = bench.empty_home()
        add_corpus(home, "cnn", topics)
        options = ("--noise", "shuffle=1", "--seeds", 1, "--words", 6, "--jobs", jobs)
        cost = command(home, "run", "cnn", "--system", f"hf:model={BART}{settings}", *options)
        rows.append([f"BART{settings}", jobs, f"{cost.megabytes:,.0f}"])
    return markdown(["System", "--jobs", "Peak MB of all processes"], rows)
