"""What benchmarks share: the data, homes to work in, and timed commands."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil

from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import open_pairs, read_corpus
from sumcurve.home import Home
from sumcurve.library.corpora import corpus_names, save_corpus
from sumcurve.topic import Topic
from summarizers.text.sentences import split_sentences


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the resident memory of the command and all its workers."""
    output: str


@dataclass
class Bench:
    data: Path
    scratch: Path
    kept: Path

    @cached_property
    def duc(self) -> list[Topic]:
        folder = self.data / "duc2004"
        return read_corpus(folder / "docs", ReadOptions(references=folder / "models")).topics

    @cached_property
    def background(self) -> Path:
        home = Home(self.kept.absolute())
        if not (home.models / "cnn").exists():
            command(home, "train", "cpsum", "cnn", self.data / "cnn")
        return home.models / "cnn"

    def cnn_articles(self, count: int) -> list[Topic]:
        pairs = enumerate(islice(open_pairs(self.data / "cnn").texts, count), 1)
        return [Topic(f"{n:03}", [split_sentences(text)], [gist]) for n, (text, gist) in pairs]

    def empty_home(self) -> Home:
        return Home(Path(tempfile.mkdtemp(dir=self.scratch)))

    def home_with_background(self) -> Home:
        """It has no stored cell and no cache."""
        home = self.empty_home()
        home.models.mkdir()
        (home.models / "cnn").symlink_to(self.background)
        return home


def add_corpus(home: Home, name: str, topics: Sequence[Topic]) -> None:
    with home.open() as db:
        if name not in corpus_names(db):
            save_corpus(db, name, topics)


def command(home: Home, *arguments: object) -> Cost:
    """Runs `sumcurve`, start-up included."""
    line = [sys.executable, "-m", "sumcurve", *map(str, arguments)]
    environment = os.environ | {"SUMCURVE_HOME": str(home.folder)}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(line, env=environment, stdout=output, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                process.wait(0.2)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(errors.read())
        return Cost(seconds, peak / 1e6, output.read())


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
