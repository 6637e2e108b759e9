"""Transcripts as tools write them."""

import json
import re

import pytest

from sumcurve.corpora.reading import read_corpus, read_documents
from summarizers.errors import InputError
from tests.corpora.rain import CASES, SAID, TEXT, as_json, bare
from tests.corpora.writing import csv_text, write, write_table, write_tree

PIECES = ["Rain fell on the town", "all day.", "Roads shut."]
SPOKEN = ["Ann Lee: Rain fell on the town all day.", "Bo: Roads shut."]
SPEAKERS = ["Ann Lee", "Ann Lee", "Bo"]


def test_captions_of_a_meeting():
    assert bare(CASES / "zoom-captions" / "calls")["boiler"] == [
        "Mara Quill: The boiler failed overnight.",
        "Tom Reed: We ordered a valve, and it should arrive by the weekend.",
        "Mara Quill: Good, tell the tenants.",
    ]


@pytest.mark.parametrize("case", ["segment-times", "segment-rows"])
def test_a_recognisers_segments(case):
    topics = bare(CASES / case / "calls")
    assert list(topics) == ["boiler", "roof"][: len(list((CASES / case / "calls").iterdir()))]
    assert topics["boiler"] == [
        "The boiler failed overnight and the tenants had no hot water until noon.",
        "We ordered a valve from the depot.",
    ]


@pytest.mark.parametrize(
    "form",
    [
        "[00:0{n}.000 -> 00:0{m}.000] {text}",
        "[{n}.00 - {m}.50] {text}",
        "({n}.0s, {m}.0s) {text}",
        "{n}.00s - {m}.00s: {text}",
        "[00:00:0{n}] {text}",
        "<|{n}.00|> {text}<|{m}.00|>",
        "start={n}.0s stop={m}.0s {text}",
        "{who} [{n}.00 - {m}.00] {text}",
        "00:00:0{n} - 00:00:0{m} | {who} | {text}",
        "(0:0{n}) {text}",
        "0:0{n}\n{text}",
        "00:00:0{n} {text}",
        "00:0{n} - 00:0{m}\n{text}\n",
        "[00:0{n}.000 --> 00:0{m}.000] {who}: {text}",
        "[14:0{n}] {who}: {text}",
        "[2024-03-01 14:0{n}:00] {who}: {text}",
        "14:00:0{n}\t{who}:\t{text}",
        "[{who}] 2:15:0{n} PM\n{text}\n",
        "{who} (00:0{n}):\n{text}\n",
        "{who} (00:0{n}): {text}",
        "{who} [00:00:0{n}]: {text}",
        "{who}: [00:00:0{n}] {text}",
        "{who} | 00:0{n}\n{text}",
        "{who}\t0:0{n}\n\n{text}\n",
        "{n}.000000\t{m}.000000\t{text}",
        "[{n}000ms -> {m}000ms] {text}",
        "[{n} -> {m}] {text}",
        "{who} 10:02:1{n}\n{text}\n",
        "10:02:1{n} {who}\n{text}\n",
        "10:02:1{n} From {who} to Everyone:\n\t{text}",
        "0:0:{n}.0 --> 0:0:{m}.120\n{who}\n{text}",
        "00:00:0{n}:10 - 00:00:0{m}:02\n{who}\n{text}\n",
        "**{who}** (00:0{n}): {text}",
        "12/03/2024, 09:1{n} - {who}: {text}",
        "[12.03.24, 9:1{n}:05 pm] {who}: {text}",
        "{who}    00:00:0{n}    {text}",
        "0:0{n} - {who} (Acme)\n  {text}\n",
    ],
)
@pytest.mark.parametrize("in_a_cell", [False, True])
def test_times_are_dropped_and_speakers_kept(tmp_path, form, in_a_cell):
    turns = enumerate(zip(SPEAKERS, PIECES, strict=True))
    text = "\n".join(form.format(n=n, m=n + 1, who=who, text=said) for n, (who, said) in turns)
    path = write(tmp_path / "a.txt", text)
    path = write_table(tmp_path / "a.csv", [{"id": "a", "text": text}]) if in_a_cell else path
    assert bare(path) == {"a": SPOKEN if "{who}" in form else SAID}


@pytest.mark.parametrize(
    ("old", "new"), [("\n", " \n"), ("\n", "\r\n"), (" ", "\xa0"), ("\n\n", "\n\n\n")]
)
def test_subtitles_with_other_spaces(tmp_path, old, new):
    cues = zip(SPEAKERS, PIECES, strict=True)
    text = "WEBVTT\n\n" + "".join(f"7\n00:01.000 --> 00:02.000\n<v {a}>{b}\n\n" for a, b in cues)
    path = write_table(tmp_path / "a.jsonl", [{"text": text.replace(old, new)}])
    assert bare(path) == {"1": SPOKEN}


@pytest.mark.parametrize(
    "text",
    [
        "10:00 Welcome by the chair.\n10:30 Coffee is served.\n11:00 The budget.",
        "[09:15] The alert fired.\n[09:40] We rolled back.",
        "3 -> 4 was the change.\n4 -> 5 came next.",
        "Start: 10:30\nEnd: 11:00\nThe board met.",
        "3:16 For this verse comes first.\n3:17 And this one next.",
        "1.5 - 2.5 litres are needed.\n\n2.5 - 3.5 litres are too much.",
        "The race ended at (2:03) and it rained.\nThe next at (2:30) too.",
    ],
)
def test_times_that_belong_to_the_text_stay(tmp_path, text):
    assert " ".join(bare(write(tmp_path / "a.txt", text))["a"]).split() == text.split()


def segments(time, text="text"):
    return [time(n) | {text: said} for n, said in enumerate(PIECES)]


@pytest.mark.parametrize(
    "value",
    [
        segments(lambda n: {"id": n, "start": n * 1.5, "end": n * 1.5 + 1}),
        {"segments": segments(lambda n: {"id": n, "start": n, "end": n + 1})},
        {"text": TEXT, "chunks": segments(lambda n: {"timestamp": [n, n + 1]})},
        {"model": {}, "transcription": segments(lambda n: {"offsets": {"from": n, "to": n + 1}})},
        {"results": {"parts": segments(lambda n: {"id": n, "start_time": f"{n}.0"}, "transcript")}},
        {
            "results": [
                {"alternatives": [{"transcript": said}], "resultEndTime": f"{n}.5s"}
                for n, said in enumerate(PIECES)
            ]
        },
        [{"word": word, "start": n, "end": n + 1} for n, word in enumerate(TEXT.split())],
    ],
)
def test_a_recording_in_json_is_one_topic(tmp_path, value):
    assert bare(as_json(tmp_path, value)) == {"call": SAID}


def test_a_folder_of_recordings_in_json_keeps_their_names(tmp_path):
    for name in ("north", "south"):
        write(tmp_path / f"{name}.json", json.dumps({"text": TEXT, "language": "en"}))
    assert bare(tmp_path) == {"north": SAID, "south": SAID}


def test_segments_in_a_cell_are_joined(tmp_path):
    record = {"id": "a", "segments": segments(lambda n: {"start": n, "end": n + 1})}
    assert bare(write_table(tmp_path / "a.jsonl", [record])) == {"a": SAID}


def calls(column):
    return [
        {
            "channel_id": who,
            column: call,
            "site": "north",
            "start": f"0:0{n}",
            "speaker": who,
            "text": said,
        }
        for call in "ab"
        for n, (who, said) in enumerate(zip(SPEAKERS, PIECES, strict=True))
    ]


def test_one_table_of_several_recordings(tmp_path):
    rows = [row | {"summary": "Rain."} for row in calls("call_id")]
    topics = read_corpus(write_table(tmp_path / "a.csv", rows)).topics
    assert [(t.id, t.sentences, t.references, t.fields["site"]) for t in topics] == [
        (call, SPOKEN, ["Rain."], "north") for call in "ab"
    ]
    path = write_table(tmp_path / "a.csv", calls("ward"))
    with pytest.raises(InputError, match=r"line 5: 'start' starts again.*--id-column"):
        bare(path)
    assert bare(path, id_column="ward") == {"a": SPOKEN, "b": SPOKEN}
    assert len(bare(path, id_column="")) == 6


@pytest.mark.parametrize(
    "columns",
    [
        lambda n: {"start": f"2024-03-0{n + 1} 10:00", "end": f"2024-03-0{n + 1} 11:00"},
        lambda n: {"start": 0, "end": 300 + n},
        lambda n: {"timestamp": 1_700_000_000 + n},
        lambda n: {"start": n, "end": n + 1, "summary": f"Part {n}."},
        lambda n: {"speaker": f"Mayor {n}"},
    ],
)
def test_whole_texts_with_times_or_speakers_stay_topics(tmp_path, columns):
    rows = [{"text": f"{TEXT} Day {n}."} | columns(n) for n in range(3)]
    assert len(bare(write_table(tmp_path / "a.csv", rows))) == 3


@pytest.mark.parametrize(
    "order",
    [
        lambda turns: turns,
        lambda turns: turns[::-1],
        lambda turns: sorted(turns, key=lambda turn: turn[1]),
        lambda turns: sorted(turns, key=lambda turn: (turn[0], turn[2])),
    ],
    ids=["as spoken", "newest first", "calls mixed", "speaker by speaker"],
)
@pytest.mark.parametrize(
    ("header", "time"),
    [
        ("call_id,start,speaker,text", "{}.5"),
        ("conversation_id,timestamp,role,message", "2024-03-12T10:0{}:00Z"),
        ("ticket,created_at,author,body", "2024-03-12 10:0{}"),
        ("ChatId,BeginOffsetMillis,ParticipantId,Content", "{}000"),
    ],
)
def test_the_turns_of_a_log_make_its_conversations_in_any_order(tmp_path, header, time, order):
    speakers = ["Ann", "Bo", "Ann", "Bo"]
    turns = [
        (call, time.format(n), who, f"Point {call}{n} is next.")
        for call in "ab"
        for n, who in enumerate(speakers)
    ]
    path = write(tmp_path / "a.csv", csv_text([header.split(","), *order(turns)]))
    assert bare(path) == {
        call: [f"{who}: Point {call}{n} is next." for n, who in enumerate(speakers)]
        for call in "ab"
    }


def test_times_that_start_again_in_a_recordings_next_part_keep_their_order(tmp_path):
    rows = [{"call_id": "a", "start": n % 3, "text": f"Point {n} is next."} for n in range(6)]
    assert bare(write_table(tmp_path / "a.csv", rows)) == {"a": [row["text"] for row in rows]}


@pytest.mark.parametrize(
    "columns",
    [
        lambda n: {"product_id": "p1", "author": f"Reader {n}"},
        lambda n: {"call_id": f"c{n}", "speaker": "Ann"},
        lambda n: {"chat_id": "c1", "user": "Ann"},
    ],
)
def test_texts_by_several_people_are_no_conversation(tmp_path, columns):
    rows = [{"text": f"{TEXT} Day {n}."} | columns(n) for n in range(3)]
    assert len(bare(write_table(tmp_path / "a.csv", rows))) == 3


def test_words_with_their_spaces_as_items(tmp_path):
    def elements(text):
        return [{"value": piece} for piece in re.findall(r"\w+|\W", text)]

    turns = [{"speaker": "Ann", "elements": elements(said)} for said in SAID]
    assert bare(as_json(tmp_path, {"monologues": turns})) == {"call": [f"Ann: {SAID[0]}", SAID[1]]}


@pytest.mark.parametrize("reference", ["{}.summary.txt", "references/{}.txt"])
def test_recordings_in_tables_beside_their_references(tmp_path, reference):
    for name in "ab":
        write_table(tmp_path / f"{name}.tsv", segments(lambda n: {"start": n, "end": n + 1}))
        write(tmp_path / reference.format(name), f"Rain {name}.")
    assert [(t.id, t.sentences, t.references) for t in read_corpus(tmp_path).topics] == [
        (name, SAID, [f"Rain {name}."]) for name in "ab"
    ]


def test_a_nested_transcript_is_refused_with_the_path_that_reads_it():
    path, column = CASES / "nested-transcript/call.json", "results.channels.alternatives.transcript"
    with pytest.raises(InputError, match=f"as in '{column}'"):
        bare(path)
    for named in (column, "results.channels.0.alternatives.0.transcript"):
        (sentences,) = bare(path, document_column=named).values()
        assert [sentence.split()[0] for sentence in sentences] == ["The", "Crews", "Service"]


MAIL = (CASES / "email-files" / "mail" / "ferry.eml").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.eml", MAIL, r"a\.eml: \.eml is not read"),
        ("17.", f"Received: by desk\n\tat noon\n{MAIL}", "17. is mail"),
        ("a.pdf", "%PDF-1.4\n", r"a\.pdf: \.pdf is not read"),
        ("a.txt", "%PDF-1.4\n1 0 obj\n", r"a\.txt does not look like text \(application/pdf\)"),
        ("a.docx", b"PK\3\4\0", r"a\.docx: \.docx is not read"),
        ("a.txt", "<!DOCTYPE html><p>Rain.</p>", "a.txt is mail, markup"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(tmp_path, name, content, cause):
    write_tree(tmp_path, {name: content, "b.txt": TEXT})
    for path in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match=cause):
            bare(path)


def test_a_table_of_segments_can_be_summarized(tmp_path):
    path = write_table(tmp_path / "a.tsv", segments(lambda n: {"start": n, "end": n + 1}))
    assert read_documents([path]) == ([SAID], [])


def test_a_currency_sign_keeps_its_spaces():
    assert bare(CASES / "lone-dollar" / "corpus.jsonl") == {
        "fee": ["Enter the sum in $ or in euros.", "It is paid in US $ only."],
        "form": ["The form shows $& as text."],
    }


@pytest.mark.parametrize("times", ["from,to", "ts_start,ts_end", "onset,duration"])
def test_other_names_for_a_segments_times(tmp_path, times):
    rows = "".join(f"{n}.0,{n + 1}.0,{piece}\n" for n, piece in enumerate(PIECES))
    assert bare(write(tmp_path / "call.csv", f"{times},text\n{rows}")) == {"call": SAID}


def test_senders_with_numbers_are_no_times(tmp_path):
    rows = "".join(f"a{n}@example.org,b@example.org,{text}\n" for n, text in enumerate(SAID))
    assert len(bare(write(tmp_path / "mail.csv", f"from,to,text\n{rows}"))) == 2
