"""One short text for many forms of file, and a way to read it back."""

import json

from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus
from tests.corpora.writing import write
from tests.support import ROOT

CASES = ROOT / "tests" / "data" / "answers"
SAID = ["Rain fell on the town all day.", "Roads shut."]
TEXT = " ".join(SAID)


def bare(path, **options):
    topics = read_corpus(path, ReadOptions(no_references=True, **options)).topics
    return {topic.id: topic.sentences for topic in topics}


def as_json(tmp_path, value):
    return write(tmp_path / "call.json", json.dumps(value))
