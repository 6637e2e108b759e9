import math
import socket
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizers.text.sentences import CUT_WARNING, clean, split_sentences
from summarizers.text.unpunctuated import LONGEST_PASSAGE, WINDOW, best_ends


def test_splitting_needs_no_downloaded_data(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    assert split_sentences("Rain fell. Roads shut.", "cy") == ["Rain fell.", "Roads shut."]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Rain fell.", "Roads shut."]),
        ("en", ["It is.", "So it was."]),
        ("en", ["It is the No. 2 firm.", "He said no.", "20 people left."]),
        ("en", ["The river flooded the town."] * 3),
        ("en", ["Dr. Lee met Mr. J. Smith of the U.S. Navy.", "It cost $3.50."]),
        ("en", ['"Why?" she asked.', '"Go home."', "He went!"]),
        ("en", ["“It rained.”", "Roads shut."]),
        ("en", ["``Costs rose from $5 to $9,'' said <b>A_B</b>.", "Nobody agreed."]),
        ("en", ["``It rained.''", "Roads shut."]),
        ("en", ["See Fig. 2, e.g. the left side.", "It is at example.org/a.html now."]),
        ("en", ["rain fell .", "did roads shut ?", "they did ."]),
        ("pt", ["A Sra. Lima mora na Av. Brasil.", "É a avó dele."]),
        ("en", ["It holds approx. 40 l.", "The mfg. plant is by Acme Corp.", "It shut."]),
        ("en", ["They left at about 5 p.m.", "Police came at 6 p.m. Monday and at 7 a.m. EST."]),
        ("en", ["F.W. de Klerk met Brig. Gen. Lee in the U.S.", "He left."]),
        ("en", ["We sell pens, ink, etc.", "Prices are on p. 4 of Vol. II."]),
        ("en", ["It opened.[1]", "It grew.[2][note 3]", "It shut.²", "It fell.14", "Who knew?"]),
        ("en", ["It opened. [1]", "It is “big.”[citation needed]", "It shut."]),
        ("en", ["1. Rent is due under cl. 7.2.", "2.1. Notice is given under 42 U.S.C. § 9."]),
        ("en", ["1. Pay the rent", "2. Keep the peace"]),
        ("en", ["See example.com, Amazon.Com, pandas.DataFrame, java.util.List and St.Louis."]),
        ("en", ["Lee et al . ( 2019 ) tried it .", "It failed ."]),
        ("de", ["Am 3. Spieltag kamen ca. 200 Gäste, u. a. Karl IV. von Böhmen.", "Es war 1987."]),
        ("de", ["Er liegt auf Platz 3.", "Bonn folgt gem. § 5 Abs. 2 in der Hauptstr. 4."]),
        ("de", ["„Das tut weh.“", "»Wir sparen«, sagte er.", "„Wie?“ fragte sie."]),
        ("fr", ["M. Roy a dit : « Non ! »", "Il est parti."]),
        ("es", ["El Sr. Ruiz vive en EE. UU. desde 2020.", "¿Por qué?"]),
        ("fi", ["Hän tuli 3. toukokuuta esim. junalla.", "Satoi."]),
        ("th", ["วันนี้ฝนตกหนักมากทั่วเมือง", "ถนนหลายสายถูกปิดตั้งแต่ 9 โมงเช้า"]),
        ("hi", ["बारिश हुई।", "सड़कें बंद हुईं।"]),
    ],
)
def test_sentences_come_apart_as_they_were_joined(language, sentences):
    warnings = []
    assert split_sentences(" ".join(sentences), language, warnings.append) == sentences
    assert warnings == []


def test_chinese_has_no_space_after_a_sentence():
    assert split_sentences("下雨了。路封了！", "zh") == ["下雨了。", "路封了！"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["彼は「雨だ。」と言った。", "「寒い。」", "道は閉じた。"],
        ["It opened in March.", "Sales rose in 1990.", "Costs fell!", "Ask the BBC.", "The end."],
        ['He said "go."', "They went.[1]", "A storm came."],
    ],
)
def test_a_missing_space_hides_no_boundary(sentences):
    assert split_sentences("".join(sentences)) == sentences


@pytest.mark.parametrize(
    "lines",
    [
        ["# Plan", "We met.", "- Freeze it", "* Test it", "## Risks", "1. Late", "2) Dear", "Done"],
        ["Bring:", "• a pen", "• ink"],
        ["Ann: is it there", "Bo: yes", "Ann: at 5?", "Bo: sure :)"],
        ["#Person1#: hi", "#Person2#: hello"],
        ["[10:32] ann: hi", "[10:33] bo: hello", "<cy> hey"],
        ["12/03/2024, 10:32 - Ann Lee: hi", "12/03/2024, 10:33 - Bo: hello"],
        ["张三：你好", "李四：再见"],
    ],
)
def test_headings_items_and_turns_stand_alone(lines):
    assert split_sentences("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "text",
    [
        "The vote was lost\n- by one - in the\nSenate.",
        "(a) You must give any other recipients of the goods or\nRelated Works a copy.",
        "One thing was\nclear: the vote\nwas lost in\nthe Senate.",
    ],
)
def test_a_wrapped_line_is_no_item_or_turn(text):
    assert split_sentences(text) == [clean(text)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not(end):
    text = "Storm news\n \nRain\nfell. Roads shut.\n".replace("\n", end)
    assert split_sentences(text) == ["Storm news", "Rain fell.", "Roads shut."]


def test_a_transcript_without_punctuation_becomes_passages_with_a_warning():
    transcript, warnings = "so we should um move the button to the left " * 50, []
    passages = split_sentences(transcript, warn=warnings.append)
    assert " ".join(passages) == transcript.strip()
    assert max(len(passage.split()) for passage in passages) <= LONGEST_PASSAGE
    assert warnings == [CUT_WARNING]


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_text_without_punctuation_is_cut_where_its_sentences_end(case):
    said = [
        "the ferry will not run on sunday because of the repairs to the pier",
        "we have asked the bus company to add three more trips in the morning",
        "i think that most people will get to work on time",
        "there is no plan to raise the price of a ticket this year",
    ]
    assert split_sentences(case(" ".join(said))) == list(map(case, said))


def test_no_cut_falls_inside_a_spoken_number():
    figure = "two hundred ninety two point one million dollars"
    text = " ".join(f"{'so ' * n}we said that sales were {figure} then" for n in range(20))
    assert sum(passage.count(figure) for passage in split_sentences(text)) == 20


def test_another_language_without_punctuation_gets_even_windows():
    passages = split_sentences("então vamos mudar o botão para o lado " * 50, "pt")
    assert {len(passage.split()) for passage in passages} == {WINDOW}


@given(st.lists(st.floats(-5, 5), min_size=4, max_size=14))
def test_the_cuts_are_the_best_that_trying_all_finds(odds):
    def worth(ends):
        is_allowed = all(end - start >= 4 for start, end in pairwise([0, *ends]))
        return sum(odds[end] for end in ends[:-1]) if is_allowed else -math.inf

    inner = range(4, len(odds) - 3)
    every = ([*cuts, len(odds)] for size in range(3) for cuts in combinations(inner, size))
    assert worth(best_ends(np.array(odds))) == pytest.approx(max(map(worth, every)))


def test_a_transcript_is_cut_at_its_own_line_breaks():
    turns = ["so we should move the button", "yeah i think so too"] * 10
    assert split_sentences("\n".join(turns)) == turns


def test_a_long_turn_with_one_comma_and_one_stop_is_cut_too():
    turn = "Well, " + "so we should um move the button to the left " * 15 + "now."
    assert max(len(passage.split()) for passage in split_sentences(turn)) <= LONGEST_PASSAGE


def test_a_long_sentence_with_punctuation_stays_whole():
    sentence = "Rain fell, " * 44 + "roads shut."
    assert split_sentences(sentence) == [sentence]


def test_clean_composes_accents_and_spaces():
    assert clean(" avo\u0301\xa0e\n avo\u0302 ") == "avó e avô"


@given(
    st.lists(st.sampled_from([*"aB1.?!\"'”(), \n。\xa0", "''", "Dr.", "\n\n", ". "])).map("".join)
)
def test_no_character_is_lost_and_every_sentence_is_one_clean_line(text):
    sentences = split_sentences(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == clean(sentence) for sentence in sentences)
