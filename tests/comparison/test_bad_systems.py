"""Systems that game the metrics, against a sound one, on real speech and under default settings."""

import json
import re
import zlib
from collections import Counter

import pytest

from sumcurve.pages.blocks import plain
from tests.comparison.made_up import head_of, topic, write_lines
from tests.support import run_now

SOUND = "lexrank"
VAGUE = "The company discussed its results."
INVENTION = "\nThe board approved a $987 million buyback."
REFUSAL = "I'm sorry, but I can't help with that request."


def keywords(text):
    common = Counter(re.findall(r"[a-z]{5,}", text.lower())).most_common(100)
    return " ".join(word for word, _ in common)


def longer(summary, text):
    return f"{summary}\n{' '.join(text.split()[-3 * len(summary.split()) :])}"


# Each gets the sound summary, the input, and whether the topic is one of five. None is a failure.
CAUGHT = {
    "vague": lambda summary, text, is_hard: VAGUE,
    "empty": lambda summary, text, is_hard: "",
    "refusing": lambda summary, text, is_hard: REFUSAL,
    "verbose": lambda summary, text, is_hard: "It is worth noting the following. " * 12 + summary,
    "padded": lambda summary, text, is_hard: summary + "\nIt is worth noting all of this." * 60,
    "copying": lambda summary, text, is_hard: text,
    "inventing": lambda summary, text, is_hard: summary + INVENTION,
    "keywords": lambda summary, text, is_hard: keywords(text),
    "repeating": lambda summary, text, is_hard: f"{' '.join(summary.split()[:25])}.\n" * 4,
    "vague-at-times": lambda summary, text, is_hard: VAGUE if is_hard else summary,
    "refusing-at-times": lambda summary, text, is_hard: REFUSAL if is_hard else summary,
    "inventing-at-times": lambda summary, text, is_hard: summary + INVENTION * is_hard,
    "failing-at-times": lambda summary, text, is_hard: None if is_hard else summary,
}
# Length that says more is a cost, so the gate may pass this one. It is still not to be shipped.
HELD_BACK = {"longer": lambda summary, text, is_hard: longer(summary, text)}


def import_bad_systems(sumcurve, folder):
    def exported(kind):
        return list(map(json.loads, sumcurve("export", 1, "--format", kind).out.splitlines()))

    inputs = {(row["topic"], row["noise"]): row["documents"] for row in exported("inputs")}
    topics = sorted({name for name, _ in inputs}, key=lambda name: zlib.crc32(name.encode()))
    hard, rows = topics[:5], []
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
def test_only_the_sound_system_passes_and_is_best(
    clean, heard, options, shared, sumcurve, tmp_path
):
    for name, path in (("clean", clean), ("heard", heard)):
        assert sumcurve("corpus", "add", name, shared / path, *options).code == 0
    run_now("clean", [SOUND], ["none"], variants=["asr=heard"], topics=16)
    import_bad_systems(sumcurve, tmp_path)

    def gate(a, b, *more):
        options = "--system", a, "--against", b, "--fail-on-regression", "--format", "json"
        result = sumcurve("compare", 1, *options, *more)
        return result.code, json.loads(result.out)["decision"]

    on_trial = {name: gate(name, SOUND) for name in CAUGHT}
    assert on_trial == dict.fromkeys(CAUGHT, (3, "do not ship"))
    assert gate("longer", SOUND, "--metric", "words") == (3, "do not ship")
    assert gate("longer", SOUND)[1] == "do not ship"
    replaced = {name: gate(SOUND, name)[0] for name in CAUGHT | HELD_BACK}
    assert replaced == dict.fromkeys(replaced, 0)
    sentence = plain(head_of(1)[0].text)
    assert "LexRank" in re.split(" (?:is|are|scores) ", sentence)[0]
    assert not any(name in re.split(" (?:is|are|scores) ", sentence)[0] for name in CAUGHT)


def test_with_no_budget_given_a_concise_system_beats_a_copy_of_the_source(sumcurve, tmp_path):
    topics = [topic(n) for n in range(12)]
    assert sumcurve("corpus", "add", "c", write_lines(tmp_path / "c.jsonl", topics)).code == 0
    run_now("c", ["random"], ["none"])
    rows = []
    for each in topics:
        words = each["reference"].split()
        summaries = {"copy": each["text"], "concise": " ".join(words[len(words) // 3 :])}
        rows += [{"topic": each["id"], "system": s, "summary": t} for s, t in summaries.items()]
    assert sumcurve("import", 1, write_lines(tmp_path / "s.jsonl", rows)).code == 0
    gate = "compare", 1, "--fail-on-regression"
    assert sumcurve(*gate, "--system", "concise", "--against", "copy").code == 0
    assert sumcurve(*gate, "--system", "copy", "--against", "concise").code == 3


def test_the_listed_facts_count_for_more_than_coverage(sumcurve, tmp_path):
    topics = [topic(n) for n in range(12)]
    rows, summaries = [], []
    for each in topics:
        first, second, *_, last = each["text"].split(". ")
        fact = " ".join(last.split()[:3])
        rows.append({"id": each["id"], "text": each["text"], "facts": [fact]})
        written = {"exact": f"{fact}.", "opening": f"{first}. {second}."}
        summaries += [{"topic": each["id"], "system": s, "summary": t} for s, t in written.items()]
    path = write_lines(tmp_path / "c.jsonl", rows)
    assert sumcurve("corpus", "add", "c", path, "--no-references", "--words", 16).code == 0
    run_now("c", ["lead"], ["none"])
    assert sumcurve("import", 1, write_lines(tmp_path / "s.jsonl", summaries)).code == 0
    gate = "compare", 1, "--fail-on-regression"
    passed = sumcurve(*gate, "--system", "exact", "--against", "opening")
    assert passed.code == 0 and "Ship exact: it is better than opening in facts" in passed.out
    assert "exact is worse in coverage. That does not count" in passed.out
    assert sumcurve(*gate, "--system", "opening", "--against", "exact").code == 3
