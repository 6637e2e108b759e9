"""Importing answers and ratings into a run."""

import json

import pytest

from store.runs import get_run
from sumcurve.corpora.options import SummaryOptions
from sumcurve.corpora.summaries import read_imported
from sumcurve.corpora.tables.responses import Response
from sumcurve.engine.plan import plan_of
from sumcurve.library.corpora import default_budget, require_corpus
from sumcurve.library.ratings import raters_ratings
from sumcurve.library.results import rows
from sumcurve.topic import Topic
from summarizers.errors import InputError
from tests.corpora.writing import write_table
from tests.support import ROOT

CASES = ROOT / "tests" / "data" / "answers"
TOPICS = ("ferry", "library", "lane")
SAID = "Rain fell."
MESSAGE = {"role": "assistant", "content": SAID}


class Desk:
    """A run of Lead on the three topics that the cases share."""

    def __init__(self, sumcurve, db, folder, noise="none"):
        self.sumcurve, self.db, self._folder = sumcurve, db, folder
        sumcurve("corpus", "add", "c", CASES / "json-in-cells" / "corpus.jsonl")
        assert sumcurve("run", "c", "--system", "lead", "--noise", noise).code == 0

    def add(self, source, *options):
        if isinstance(source, str):
            return self.sumcurve("import", 1, CASES / source, "--system", "m", *options)
        return self.sumcurve("import", 1, write_table(self._folder / "a.csv", source), *options)

    @property
    def run(self):
        return get_run(self.db, 1)

    def summaries(self, system="m"):
        every = (dict(zip(rows.SUMMARY_COLUMNS, r, strict=True)) for r in self._rows("summaries"))
        return [row for row in every if row["system"] == system]

    def values(self, metric, system="m"):
        return [row[7] for row in self._rows("values") if (row[0], row[5]) == (system, metric)]

    def _rows(self, kind):
        return getattr(rows, kind)(self.db, self.run)


@pytest.fixture
def desk(sumcurve, db, tmp_path):
    return Desk(sumcurve, db, tmp_path)


def test_a_new_corpus_has_the_budget_of_its_references(sumcurve, db):
    path = CASES / "json-in-cells" / "corpus.jsonl"
    for name, options in {"a": [], "b": ["--words", 50], "c": ["--no-references"]}.items():
        sumcurve("corpus", "add", name, path, *options)
    # Its references have 9, 7 and 8 words.
    assert [require_corpus(db, name).words for name in "abc"] == [8, 50, 100]


@pytest.mark.parametrize(("length", "budget"), [(104, 100), (287, 290), (63, 63)])
def test_that_budget_is_rounded_to_two_digits(length, budget):
    """DUC 2004's references have 104 words, and its task's budget is 100."""
    assert default_budget([Topic("a", [["Rain."]], ["rain " * length])]) == budget


def test_a_message_in_a_cell(desk):
    desk.add("json-in-cells/traces.csv")
    assert desk.summaries()[2]["summary"] == "The council approved a new cycle lane."


def test_an_answer_that_was_cut_off(desk):
    result = desk.add("batch-cut-off/batch.jsonl")
    assert "1 of 3 (library): The answer ended at the token limit" in result.err
    assert [row["outcome"] for row in desk.summaries()] == ["answered", "cut off", "answered"]
    assert (desk.values("answered"), desk.values("answered", "lead")) == ([1, 0, 1], [1, 1, 1])


def test_a_failed_request_stays_failed_until_its_answer_is_imported(desk):
    result = desk.add("batch-other-rows/batch.jsonl")
    assert result.out == "m: 2 summaries scored.\n"
    assert "(library): The request failed: The prompt was rejected." in result.err
    assert desk.values("answered") == [1, 0, 1]
    assert desk.add([{"system": "m", "topic": "library", "summary": SAID}]).code == 0
    assert desk.add("batch-other-rows/batch.jsonl").code == 0
    assert desk.values("answered") == [1, 1, 1]


def test_an_error_in_place_of_an_answer_is_a_failure(desk):
    answers = 'Error: {"error": {"message": "Overloaded"}}', "rain " * 500_000, SAID
    records = [{"topic": t, "output": a} for t, a in zip(TOPICS, answers, strict=True)]
    assert desk.add(records, "--system", "m").out == "m: 1 summary scored.\n"
    assert desk.values("answered") == [0, 0, 1]


def test_a_verdict_in_each_cell_stops_the_import_until_it_is_left_out(desk):
    given = "verdict-in-cell/results.csv", "--summary-column", "[small] Sum up: {{body}}"
    result = desk.add(*given)
    assert result.code == 1
    assert "'[PASS] (1.00)'" in result.err
    assert desk.add(*given, "--leave-out", result.err.split("'")[3]).code == 0
    assert desk.summaries()[2]["answer"] == "The council approved a new cycle lane."


def test_the_whole_answer_is_kept_and_our_export_imports_again(desk):
    long = "Rain fell. " * 30 + "It cost\xa0$987 million."
    answers = [f"<think>Hm.</think> {long}", "", "I'm sorry, but I can't help with that."]
    records = [
        {"system": "m", "topic": topic, "sample": n + 1, "output": answers[(number + n) % 3]}
        for number, topic in enumerate(TOPICS)
        for n in range(2)
    ]
    assert "missing" not in desk.add(records).err
    made = desk.summaries()
    assert sorted(row["answer"] for row in made) == sorted(answers * 2)
    assert {row["outcome"] for row in made} == {"answered", "empty", "refused"}
    assert {row["sample"] for row in made} == {0, 1}
    assert made[0]["summary"].endswith("\nIt cost $987 million.")
    for name in ("m", "again"):
        assert desk.add([row | {"system": name} for row in made]).code == 0
    assert desk.summaries("again") == [row | {"system": "again"} for row in made]
    desk.add([made[0] | {"system": "edited", "summary": "Snow fell."}])
    assert desk.summaries("edited")[0]["answer"] == "Snow fell."


def test_a_column_that_only_numbers_the_topics_is_no_sample(tmp_path):
    records = [{"sample": n, "id": topic, "summary": SAID} for n, topic in enumerate(TOPICS)]
    summaries = read_imported(write_table(tmp_path / "a.csv", records)).summaries
    assert [each.sample for each in summaries] == [0, 0, 0]


THOUGHT = {"type": "thinking", "thinking": "Hm."}
BLOCKS = {"role": "assistant", "content": [THOUGHT, {"type": "text", "text": SAID}]}
OWN_JSON = '{"summary": "Rain fell.", "risk": "Floods."}'
PEOPLE = '{"content": "Rain fell.", "people": [{"name": "Ann", "role": "model"}]}'
HIRING = (
    '{"text": "We met.", "candidates": ["Ann"], "choices": ["Hire"], "error": "None was made."}'
)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"output": MESSAGE}, Response(SAID)),
        ({"output": json.dumps([{"role": "user", "content": "Sum up."}, MESSAGE])}, Response(SAID)),
        ({"output": {"choices": [{"message": MESSAGE}, {"message": {}}]}}, Response(SAID)),
        ({"output": SAID, "finish_reason": "length"}, Response(SAID, "length")),
        ({"output": json.loads(OWN_JSON)}, None),
        ({"output": OWN_JSON}, Response(OWN_JSON)),
        ({"output": {"summary_text": SAID, "outlook": "Expect more Floods."}}, None),
        ({"output": {"summary_text": SAID, "risks": {"main": "Floods."}}}, None),
        ({"output": {"content": SAID, "outlook": "9 Floods."}}, None),
        ({"output": json.dumps([{"type": "text", "text": SAID}])}, Response(SAID)),
        ({"output": f"content={SAID!r} additional_kwargs={{}}"}, Response(SAID)),
        ({"output": f"Message(role='assistant', content={SAID!r}, id=1)"}, Response(SAID)),
        ({"response": {"promptFeedback": {"blockReason": "SAFETY"}}}, Response("", "SAFETY")),
        ({"output": {"summary": "More Floods.", "text": "x", "finish_reason": "stop"}}, None),
        ({"output": MESSAGE | {"reasoning_content": "Let me think it over."}}, Response(SAID)),
        ({"output": PEOPLE}, Response(PEOPLE)),
        ({"output": HIRING}, Response(HIRING)),
        ({"output": {"content": "It rained hard.", "risk": "Floods. Stay at home."}}, None),
        ({"output": {"type": "ai", "content": SAID, "additional_kwargs": {}}}, Response(SAID)),
        ({"result": {"type": "expired"}}, Response(error="The row holds no answer.")),
        ({"output": '{"summary": "Rain'}, Response('{"summary": "Rain')),
        ({"output": MESSAGE | {"content": OWN_JSON}}, Response(OWN_JSON)),
        ({"output": MESSAGE | {"content": None, "refusal": "No."}}, Response("No.", "refusal")),
        ({"output": MESSAGE | {"content": ""}}, Response("")),
        ({"output": "", "error": "Timed out"}, Response(error="Timed out")),
        ({"output": SAID, "error": "A check failed"}, Response(SAID)),
        (
            {"result": {"type": "succeeded", "message": BLOCKS | {"stop_reason": "max_tokens"}}},
            Response(SAID, "max_tokens"),
        ),
        (
            {"result": {"type": "errored", "error": {"error": {"message": "Too long."}}}},
            Response(error="Too long."),
        ),
        (
            {
                "response": {
                    "candidates": [
                        {"content": {"parts": [{"text": SAID}]}, "finishReason": "MAX_TOKENS"}
                    ]
                }
            },
            Response(SAID, "MAX_TOKENS"),
        ),
        (
            {
                "response": {
                    "output": [BLOCKS],
                    "incomplete_details": {"reason": "max_output_tokens"},
                }
            },
            Response(SAID, "max_output_tokens"),
        ),
        ({"response": None, "error": {"message": "Expired."}}, Response(error="Expired.")),
    ],
)
def test_responses_of_services(tmp_path, columns, expected, suffix):
    (item,) = read_imported(write_table(tmp_path / f"a{suffix}", [{"id": "a"} | columns])).summaries
    if expected:
        assert item.response == expected
    else:
        assert "Floods." in item.response.text


def test_a_path_need_not_lead_anywhere_in_a_failed_row():
    path, column = CASES / "batch-other-rows/batch.jsonl", "response.body.choices.0.message.content"
    assert [each.response for each in read_imported(path, SummaryOptions(column)).summaries] == [
        Response("The ferry was halted.", "stop"),
        Response(error="The prompt was rejected."),
        Response("A lane was agreed.", "stop"),
    ]


def test_ratings_as_a_labelling_tool_writes_them(desk):
    desk.add("rating-forms/export.csv", "--score-column", "quality")
    assert desk.values("quality") == [2, 3, 4]


def test_a_row_for_each_rater(desk):
    result = desk.add("row-per-rater/ratings.csv", "--score-column", "quality")
    assert (result.out, desk.values("quality")) == ("m: 3 summaries scored.\n", [3.5] * 3)
    later = [{"system": "m", "topic": "ferry", "rater": "Ann", "quality": 5}]
    assert desk.add(later, "--score-column", "quality").out == "m: 1 summary rated.\n"
    assert desk.values("quality") == [4, 3.5, 3.5]
    ratings = [r for r in raters_ratings(desk.db, desk.run, "quality") if r.place.topic == 0]
    assert [(each.rater, each.value) for each in ratings] == [("1", 3), ("2", 4), ("Ann", 5)]
    twice = desk.add([*later, later[0] | {"quality": 1}], "--score-column", "quality")
    assert "line 3: 'Ann' has rated this summary otherwise" in twice.err


def test_an_id_for_each_rating_is_not_the_topic(tmp_path):
    records = [{"id": n, "topic": "lane", "summary": SAID, "q": n} for n in range(2)]
    read = read_imported(write_table(tmp_path / "a.csv", records), SummaryOptions(None, ("q",)))
    assert [each.topic for each in read.summaries] == ["lane", "lane"]


def test_ratings_of_the_runs_own_summaries_need_only_system_and_topic(desk):
    cells = zip(("ferry", "ferry", "library", "lane"), ("Yes", "no", "", "yes"), strict=True)
    records = [
        {"system": "lead", "topic": t, "ok": ok, "comment": "Fine by me."} for t, ok in cells
    ]
    assert desk.add(records, "--score-column", "ok").code == 0
    assert desk.values("ok", "lead") == [0.5, 1]
    assert desk.run.imported == []
    result = desk.add([records[0] | {"system": "led"}], "--score-column", "ok")
    assert "no summary by 'led' here to rate. Its systems are: lead" in result.err


def test_ratings_and_their_direction_can_be_corrected_or_removed(desk):
    record = {"system": "lead", "topic": "lane", "slips": 3}
    desk.add([record], "--score-column", "slips")
    assert "lower is now better" in desk.add([record], "--lower-is-better", "slips").err
    assert not plan_of(desk.run).metrics["slips"].higher_is_better
    corrected = [record | {"slips": 1}], "--lower-is-better", "slips"
    assert ("--replace" in desk.add(*corrected).err, desk.values("slips", "lead")) == (True, [3])
    assert (desk.add(*corrected, "--replace").code, desk.values("slips", "lead")) == (0, [1])
    assert desk.sumcurve("remove", 1, "--metric", "slips", "--yes").code == 0
    assert "slips" not in plan_of(desk.run).metrics


def test_a_level_that_was_computed(sumcurve, db, tmp_path):
    desk = Desk(sumcurve, db, tmp_path, "word-errors=0.3")
    record = {"system": "lead", "topic": "lane", "noise": "word-errors", "level": 0.1 + 0.2, "q": 2}
    assert desk.add([record], "--score-column", "q").code == 0
    assert [each.place.level for each in raters_ratings(db, desk.run, "q")] == [0.3]


def ratings(tmp_path, *cells):
    path = write_table(tmp_path / "a.csv", [{"id": n, "q": cell} for n, cell in enumerate(cells)])
    return [e.ratings["q"] for e in read_imported(path, SummaryOptions(None, ("q",))).summaries]


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        ("4/5", [4]),
        ("4 - Good", [4]),
        ("4 stars", [4]),
        ("80%", [80]),
        ("👎", [0]),
        ("N/A", []),
        ("[3, null, 4]", [3, 4]),
        ('{"choices": ["Yes"]}', [1]),
        ('[{"user": "u1", "value": 2}, {"user": "u2", "value": 5}]', [2, 5]),
    ],
)
def test_forms_of_a_rating(tmp_path, cell, read):
    assert ratings(tmp_path, cell) == [read]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (("4/5", "8/10"), "line 3: .* '8/10' is ambiguous beside '4/5'"),
        (("3-4",), "'3-4' is not a plain number"),
        (("good",), "'good' is not a plain number"),
        (('{"style": 1, "truth": 2}',), r"Name one, as 'q\.style'"),
    ],
)
def test_a_rating_that_is_not_clear(tmp_path, cells, cause):
    with pytest.raises(InputError, match=cause):
        ratings(tmp_path, *cells)
