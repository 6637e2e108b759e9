import csv
import json
from pathlib import Path

import pytest

from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import parse_flags

CASES_FILE = Path(__file__).parents[2] / "data" / "rouge-cases.jsonl"
CASES = [json.loads(line) for line in CASES_FILE.read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case_equals_perl(case):
    scores = RougeScorer(case["references"], parse_flags(case["flags"])).score(case["candidate"])
    assert {metric: dict(zip("RPF", score, strict=True)) for metric, score in scores.items()} == (
        case["expected"]
    )


def test_all_published_duc_summaries_equal_perl(shared):
    folder = shared / "duc2004"
    settings = parse_flags("-n 4 -2 4 -u -m -l 100 -f A -p 0.5 -t 0")
    with (folder / "published-scores.csv").open() as file:
        expected = {tuple(row[:3]): tuple(map(float, row[3:])) for row in [*csv.reader(file)][1:]}
    found = {}
    for line in (folder / "published-summaries.jsonl").read_bytes().splitlines():
        item = json.loads(line)
        references = [
            "\n".join(part.strip() for part in path.read_text().splitlines())
            for path in sorted((folder / "models").glob(item["topic"][:-1].upper() + ".*"))
        ]
        for metric, score in RougeScorer(references, settings).score(item["summary"]).items():
            found[item["system"], item["topic"], metric] = tuple(score)
    assert len(found) == 650 * 6
    assert found == expected
