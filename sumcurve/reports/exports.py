"""A run's cells as CSV and JSON Lines. They are streamed, however large the run."""

import json
from collections.abc import Iterable, Iterator
from typing import TextIO

from store.connection import Database
from store.corpora import get_topic, topic_names
from store.records import Run
from store.results import get_input, score_rows, summary_rows
from sumcurve.engine.plan import Plan
from sumcurve.library.corpora import as_topic
from sumcurve.noise.packing import unpack_input
from sumcurve.reports.spreadsheets import five_places, write_csv

SCORES_HEADER = "system,noise,level,seed,topic,metric,recall,precision,f1,words"


def write_scores(file: TextIO, db: Database, run: Run, restored: bool = False) -> None:
    names = topic_names(db, run.corpus_id)
    rows = (
        (system, noise, _plain(level), seed, names[topic], metric, *map(five_places, score), words)
        for topic, system, noise, level, seed, metric, *score, words in score_rows(
            db, run.id, restored
        )
    )
    write_csv(file, SCORES_HEADER.split(","), rows)


def write_restored_scores(file: TextIO, db: Database, run: Run) -> None:
    write_scores(file, db, run, restored=True)


def write_summaries(file: TextIO, db: Database, run: Run) -> None:
    names = topic_names(db, run.corpus_id)
    lines = (
        {"system": system, **_place(noise, level, seed, names[topic]), "summary": summary}
        for topic, system, noise, level, seed, summary in summary_rows(db, run.id)
    )
    _write_lines(file, lines)


def write_inputs(file: TextIO, db: Database, run: Run) -> None:
    def lines() -> Iterator[dict[str, object]]:
        plan = Plan.from_settings(run.settings)
        for position in range(plan.topics):
            topic = as_topic(get_topic(db, run.corpus_id, position))
            for condition in plan.conditions:
                if stored := get_input(db, run.id, position, condition):
                    documents = unpack_input(stored.body, topic.sentences).texts
                    yield {**_place(*condition, topic.id), "documents": documents}

    _write_lines(file, lines())


WRITERS = {
    "scores": write_scores,
    "restored-scores": write_restored_scores,
    "summaries": write_summaries,
    "inputs": write_inputs,
}


def _place(noise: str, level: float, seed: int, topic: str) -> dict[str, object]:
    return {"noise": noise, "level": _plain(level), "seed": seed, "topic": topic}


def _plain(level: float) -> float:
    return int(level) if level == int(level) else level


def _write_lines(file: TextIO, lines: Iterable[dict[str, object]]) -> None:
    # Some readers take these for line ends, though JSON does not.
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    file.writelines(json.dumps(line, ensure_ascii=False).translate(breaks) + "\n" for line in lines)
