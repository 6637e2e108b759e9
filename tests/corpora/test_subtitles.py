import pytest

from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import read_corpus, read_documents
from summarizers.errors import InputError
from tests.corpora.writing import write

TIMES = "00:00:01.000 --> 00:00:03.000"


def sentences(tmp_path, text, name="a.vtt"):
    documents, warnings = read_documents([write(tmp_path / name, text)])
    assert warnings == []
    return documents[0]


@pytest.mark.parametrize("name", ["a.vtt", "a.txt"])
def test_only_what_is_said_is_read(tmp_path, name):
    text = (
        "WEBVTT - a talk\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE cut here\n\n"
        f"intro\n{TIMES} align:start\n<i>Rain</i> &amp; <c.loud>hail</c>\n\n"
        "01:03.000 --> 01:04.000\nfell<01:03.500> in\n2020\n\n"
        f"{TIMES}\nas well. Roads shut.\n"
    )
    assert sentences(tmp_path, text, name) == ["Rain & hail fell in 2020 as well.", "Roads shut."]


def test_another_speaker_starts_a_sentence(tmp_path):
    cues = ["<v Ann Lee>it rains</v>", "<v Ann Lee>all day</v>", "Bo: ok", "- why\n- who knows"]
    text = "WEBVTT\n\n" + "".join(f"{TIMES}\n{cue}\n\n" for cue in cues)
    assert sentences(tmp_path, text) == ["Ann Lee: it rains all day", "Bo: ok", "why", "who knows"]


def test_captions_that_roll_are_read_once(tmp_path):
    cues = [" \nRain fell", "Rain fell\n ", "Rain fell\nall day.", "all day.\nRoads shut."]
    text = "WEBVTT\n\n" + "".join(f"{TIMES}\n{cue}\n\n" for cue in cues)
    assert sentences(tmp_path, text) == ["Rain fell all day.", "Roads shut."]


def test_subrip_with_a_line_said_twice_and_no_blank_lines(tmp_path):
    text = "".join(f"{n}\n{TIMES.replace('.', ',')}\n{{\\an8}}No.\n" for n in (1, 2))
    assert sentences(tmp_path, text, "a.srt") == ["No.", "No."]


def test_subtitles_without_times_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.srt has no subtitle times"):
        sentences(tmp_path, "Rain fell.", "a.srt")


@pytest.mark.parametrize(
    "text",
    [
        "[00:00.000 --> 00:02.000]  Rain fell\n[00:02.000 --> 00:04.000]  all day. Roads shut.\n",
        "0:00:00.000,0:00:02.000\nRain fell\n\n0:00:02.000,0:00:04.000\nall day. Roads shut.\n",
    ],
)
def test_transcripts_with_times_in_a_text_file(tmp_path, text):
    said = ["Rain fell all day.", "Roads shut."]
    assert sentences(tmp_path, text, "a.txt") == said
    (topic,) = read_corpus(tmp_path / "a.txt", ReadOptions(no_references=True)).topics
    assert topic.sentences == said


def test_a_speaker_and_a_time_above_each_turn(tmp_path):
    text = "Ann Lee   0:03\nit rains\n\nso stay in\nSpeaker 2  1:00:09  \nok\n"
    assert sentences(tmp_path, text, "a.txt") == [
        "Ann Lee: it rains",
        "so stay in",
        "Speaker 2: ok",
    ]


def test_a_transcript_that_starts_with_a_bracket_is_not_json(tmp_path):
    path = write(tmp_path / "a.txt", "[Music] Rain fell. Roads shut.")
    (topic,) = read_corpus(path, ReadOptions(no_references=True)).topics
    assert topic.sentences == ["[Music] Rain fell.", "Roads shut."]
