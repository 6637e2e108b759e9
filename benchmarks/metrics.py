"""What the metrics cost: BERTScore beside its package, and the default ones beside none."""

import json
import resource
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from benchmarks.bench import Bench, add_corpus, command, markdown
from benchmarks.speed import TABLE_2
from sumcurve.backends.component import Workspace
from sumcurve.metrics.bertscore.scorer import BertScore
from sumcurve.metrics.scorer import Subject
from sumcurve.noise.model import NoisyTopic
from sumcurve.summary import Summary
from summarizers.budget import Budget
from summarizers.spec import parse_spec

_MODEL = "distilbert/distilbert-base-uncased"
_TOPICS = 4
_BUDGET = Budget(words=100)


def bertscore(bench: Bench) -> str:
    """DUC 2004's published summaries. Models are loaded before the clock starts."""
    from bert_score import BERTScorer

    references = {
        topic.id: [" ".join(text.split()) for text in topic.references]
        for topic in bench.duc[:_TOPICS]
    }
    lines = (bench.data / "duc2004/published-summaries.jsonl").read_text(encoding="utf-8")
    rows = [row for row in map(json.loads, lines.splitlines()) if row["topic"] in references]
    rows.sort(key=lambda row: row["topic"])
    texts = [" ".join(row["summary"].split()) for row in rows]
    subjects = [
        Subject(Summary([text]), "en", references[row["topic"]], [], NoisyTopic([]), None, _BUDGET)
        for text, row in zip(texts, rows, strict=True)
    ]
    ours = BertScore(parse_spec(f"bertscore:model={_MODEL}"), Workspace(bench.empty_home(), Path()))
    theirs = BERTScorer(model_type=_MODEL, num_layers=ours.resolved["layer"])
    ours.score(Subject(Summary(["Warm."]), "en", ["Up."], [], NoisyTopic([]), None, _BUDGET))

    def by_us() -> dict[int, float]:
        size = ours.pace.batch
        return {
            start + place: values.numbers[ours.spec.key]["f1"]
            for start in range(0, len(subjects), size)
            for place, values in ours.score_all(subjects[start : start + size])
        }

    def by_them(group: Callable[[dict], str]) -> dict[int, float]:
        calls, found = defaultdict(list), {}
        for place, row in enumerate(rows):
            calls[group(row)].append(place)
        for places in calls.values():
            f1 = theirs.score([texts[p] for p in places], [subjects[p].references for p in places])[
                2
            ]
            found |= zip(places, f1.tolist(), strict=True)
        return found

    seconds, expected = _timed(by_us)
    table = [["sumcurve", f"{seconds:.1f}", "", ""]]
    for name, group in (
        ("a call for each system", lambda r: r["system"]),
        ("one call", lambda _: ""),
    ):
        taken, found = _timed(lambda group=group: by_them(group))
        gap = max(abs(found[place] - expected[place]) for place in found)
        table.append(
            [f"bert-score, {name}", f"{taken:.1f}", f"{taken / seconds:.2f}", f"{gap:.0e}"]
        )
    header = [f"{len(rows)} summaries", "CPU seconds", "Times sumcurve's", "Largest gap in F1"]
    return markdown(header, table)


def default_metrics(bench: Bench) -> str:
    """The quickest of three runs each, in turns, since other work on the machine slows a run."""
    times = []
    for metrics in (["--metric", "none"], []) * 3:
        add_corpus(home := bench.home_with_background(), "duc2004", bench.duc)
        before = _seconds_of_children()
        command(home, "run", "duc2004", *TABLE_2, *metrics, "--jobs", 1)
        times.append(_seconds_of_children() - before)
    seconds = [min(times[0::2]), min(times[1::2])]
    rows = [
        [name, f"{taken:.1f}", f"{taken / seconds[0]:.2f}"]
        for name, taken in zip(("ROUGE alone", "With the default metrics"), seconds, strict=True)
    ]
    return markdown(["All of Table 2", "CPU seconds", "Ratio"], rows)


def _timed(work: Callable[[], dict[int, float]]) -> tuple[float, dict[int, float]]:
    started = time.process_time()
    found = work()
    return time.process_time() - started, found


def _seconds_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
