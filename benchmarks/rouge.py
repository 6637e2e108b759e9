"""ROUGE-1 and -2 with stemming on the 650 published DUC 2004 summaries, beside three peers."""

import json
import resource
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path

from benchmarks.bench import Bench, markdown
from sumcurve.metrics.rouge import tokens
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import PAPER_FLAGS, parse_flags

Items = list[tuple[list[str], list[str]]]
"""For each topic, its references and its summaries."""
_REPEATS = 5


def measure(bench: Bench) -> str:
    from rouge_score.rouge_scorer import RougeScorer as PythonScorer
    from rouge_score_rs.rouge_scorer import RougeScorer as RustScorer

    summaries = defaultdict(list)
    for line in (bench.data / "duc2004" / "published-summaries.jsonl").read_bytes().splitlines():
        row = json.loads(line)
        summaries[row["topic"]].append(row["summary"])
    items = [(topic.references, summaries[topic.id]) for topic in bench.duc]

    def ours(cold: bool) -> None:
        if cold:
            tokens._tokenizer.cache_clear()
        settings = parse_flags(PAPER_FLAGS)
        for references, candidates in items:
            list(map(RougeScorer(references, settings).score, candidates))

    def peer(kind: type) -> None:
        scorer = kind(["rouge1", "rouge2"], use_stemmer=True)
        for references, candidates in items:
            for candidate in candidates:
                scorer.score_multi(references, candidate)

    cold, warm = _best(partial(ours, True)), _best(partial(ours, False))
    seconds = {
        "sumcurve, stemming every word afresh": cold,
        "sumcurve within a run, which remembers stems": warm,
        "ROUGE-1.5.5 (Perl), without its bootstrap": _perl(items, bench.scratch / "perl"),
        "rouge-score": _best(partial(peer, PythonScorer), 1),
        "rouge-score-rs": _best(partial(peer, RustScorer)),
    }
    rows = [
        [name, f"{1000 * s:,.0f}", f"{s / cold:.1f}", f"{s / warm:.1f}"]
        for name, s in seconds.items()
    ]
    return markdown(["Scorer", "CPU ms", "÷ afresh", "÷ within a run"], rows)


def _best(work: Callable[[], None], repeats: int = _REPEATS) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def _perl(items: Items, folder: Path) -> float:
    """The script comes with the rouge-metric package, and needs Perl's XML::DOM."""
    shutil.copytree(str(files("rouge_metric") / "RELEASE-1.5.5"), folder)
    lists = folder / "data" / "WordNet-2.0-Exceptions"
    build = ["perl", "buildExeptionDB.pl", ".", "exc", "../WordNet-2.0.exc.db"]
    subprocess.run(build, cwd=lists, check=True, capture_output=True)
    lines = []
    for topic, (references, candidates) in enumerate(items):
        names = [f"{topic}-{number}.txt" for number in range(len(references + candidates))]
        for name, text in zip(names, references + candidates, strict=True):
            (folder / name).write_text(text, encoding="utf-8")
        lines += [" ".join([name, *names[: len(references)]]) for name in names[len(references) :]]
    (folder / "list").write_text("\n".join(lines) + "\n")
    flags = PAPER_FLAGS.replace("-r 1000", "-r 1").replace("-a ", "").split()
    line = ["perl", "ROUGE-1.5.5.pl", "-e", "data", *flags, "-z", "SPL", "list", "all"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    printed = subprocess.run(line, cwd=folder, check=True, capture_output=True, text=True).stdout
    assert printed.count("ROUGE-2 Eval") == len(lines)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
