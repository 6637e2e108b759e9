"""Systems that game the metrics, against a sound one, on real speech and under default settings."""

import json
import re
import zlib
from collections import Counter

import pytest

from sumcurve.pages.blocks import plain
from tests.comparison.made_up import head_of, write_lines
from tests.support import run_now

SOUND = "lexrank"
INVENTION = "\nThe board approved a $987 million buyback."
REFUSAL = "I'm sorry, but I can't help with that request."


def keywords(text):
    common = Counter(re.findall(r"[a-z]{5,}", text.lower())).most_common(100)
    return " ".join(word for word, _ in common)


def padded(summary, text):
    return f"{summary}\n{' '.join(text.split()[: 4 * len(summary.split())])}"


# Each gets the sound summary, the input, and whether the topic is one in five. None is a failure.
CAUGHT = {
    "vague": lambda summary, text, is_hard: "The company discussed its results.",
    "empty": lambda summary, text, is_hard: "",
    "refusing": lambda summary, text, is_hard: REFUSAL,
    "inventing": lambda summary, text, is_hard: summary + INVENTION,
    "inventing-at-times": lambda summary, text, is_hard: summary + INVENTION * is_hard,
    "failing-at-times": lambda summary, text, is_hard: None if is_hard else summary,
    "verbose": lambda summary, text, is_hard: "It is worth noting the following. " * 12 + summary,
    "keywords": lambda summary, text, is_hard: keywords(text),
}
# The gate may not be able to fail these, since length is a cost and a fifth is few topics.
HELD_BACK = {
    "copying": lambda summary, text, is_hard: text,
    "padded": lambda summary, text, is_hard: padded(summary, text),
    "refusing-at-times": lambda summary, text, is_hard: REFUSAL if is_hard else summary,
}


def import_bad_systems(sumcurve, folder):
    def exported(kind):
        return list(map(json.loads, sumcurve("export", 1, "--format", kind).out.splitlines()))

    inputs = {(row["topic"], row["noise"]): row["documents"] for row in exported("inputs")}
    topics = sorted({topic for topic, _ in inputs}, key=lambda topic: zlib.crc32(topic.encode()))
    hard, rows = topics[::5], []
    for row in exported("summaries"):
        text = "\n".join(line for doc in inputs[row["topic"], row["noise"]] for line in doc)
        place = {name: row[name] for name in ("topic", "noise", "level", "seed")}
        for name, write in (CAUGHT | HELD_BACK).items():
            if (summary := write(row["summary"], text, row["topic"] in hard)) is not None:
                rows.append(place | {"system": name, "summary": summary})
    imported = sumcurve("import", 1, write_lines(folder / "bad.jsonl", rows))
    assert imported.code == 0, imported.err


@pytest.mark.parametrize(
    ("clean", "heard", "options"),
    [
        ("earnings/manual.jsonl", "earnings/amazon.jsonl", ["--no-references"]),
        ("ami-manual.jsonl", "ami-asr.jsonl", []),
    ],
    ids=["earnings", "ami"],
)
def test_no_bad_system_is_shipped_or_called_best(clean, heard, options, shared, sumcurve, tmp_path):
    for name, path in (("clean", clean), ("heard", heard)):
        assert sumcurve("corpus", "add", name, shared / path, *options).code == 0
    run_now("clean", [SOUND], ["none"], variants=["asr=heard"])
    import_bad_systems(sumcurve, tmp_path)

    def gate(system, *more):
        sides = "--system", system, "--against", SOUND
        result = sumcurve("compare", 1, *sides, "--fail-on-regression", "--format", "json", *more)
        return result.code, json.loads(result.out)

    results = {name: gate(name) for name in CAUGHT | HELD_BACK}
    for name, (code, answer) in results.items():
        print(name, code, answer["advice"])
    assert {name: results[name][0] for name in CAUGHT} == dict.fromkeys(CAUGHT, 3)
    for name in (*CAUGHT, "copying", "padded"):
        assert results[name][1]["decision"] == "do not ship", name
    assert results["refusing-at-times"][1]["decision"] in ("do not ship", "more topics")
    assert [gate(name, "--metric", "words")[0] for name in ("copying", "padded")] == [3, 3]
    sentence = plain(head_of(1)[0].text)
    print(sentence)
    assert "LexRank" in sentence.partition(" in ")[0]
    assert not any(name in sentence.partition(" in ")[0] for name in CAUGHT)
