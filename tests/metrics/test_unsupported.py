import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.metrics.clean_source import CleanSource
from sumcurve.metrics.detail import Detail
from sumcurve.metrics.unsupported.mentions import Mentions
from sumcurve.metrics.unsupported.scorer import Unsupported
from sumcurve.noise.model import EDITED, NoisyTopic, Sentence
from summarizers.budget import Budget
from summarizers.text.sentences import split_sentences
from summarizers.text.written import written_sentences
from tests.metrics.subjects import marked, scorer, subject, value
from tests.support import ROOT


def unsupported(summary, source, language="en"):
    scored = subject(summary, source, language)
    return marked(scorer(Unsupported, "unsupported").score(scored), scored)


def about(text):
    return f"They spoke of {text} at length."


SAME = [
    ("5 million", "5,000,000"),
    ("five million", "5m"),
    ("three", "3"),
    ("twenty-one", "21"),
    ("two hundred and five", "205"),
    ("1.5 billion", "1,500 million"),
    ("two and a half million", "2.5 million"),
    ("two point five million", "2,500,000"),
    ("half a million", "500,000"),
    ("a million", "1,000,000"),
    ("two trillion", "2,000 billion"),
    ("two dozen", "24"),
    ("5 lakh", "5,00,000"),
    ("2.50", "2.5"),
    ("5 000 000", "5 million"),
    ("5 , 000", "5,000"),
    ("3 . 5 million", "3,500,000"),
    ("nineteen eighty four", "1984"),
    ("the 21st", "the twenty-first"),
    ("12%", "twelve per cent"),
    ("12 percent", "12 %"),
    ("5 to 10 percent", "5% to 10%"),
    ("$5-6 million", "$5 million to $6 million"),
    ("$5bn", "five billion dollars"),
    ("£ 289", "289 pounds"),
    ("a $5-million loan", "5,000,000 dollars"),
    ("2016-17", "2016-2017"),
    ("8 pm", "20:00"),
    ("8.30", "8:30"),
    ("March 5, 2021", "5 March 2021"),
    ("the fifth of March", "March 5th"),
    ("Oct. 3", "October 3"),
    ("2021-03-05", "March 5, 2021"),
    ("25/12/2020", "December 25, 2020"),
    ("the U.S.", "the US"),
    ("the United States", "the U.S."),
    ("the World Health Organization", "the WHO"),
    ("Zoë", "Zoe"),
    ("Jamaica", "Jamaican"),
    ("Germany", "Germans"),
    ("Italy", "Italian"),
    ("Smith's", "Mr. Smith"),
    ("al-Qaida", "Al Qaida"),
    ("COVID-19", "Covid 19"),
    ("type II", "type two"),
    ("2.05 billion", "two point oh five billion"),
    ("1.5 mil", "1,500,000"),
    ("a quarter million", "250,000"),
    ("6/20", "June 20"),
    ("$1.4T", "1.4 trillion dollars"),
    ("0.02%", "point oh two percent"),
    ("12/31/2027", "31 December 2027"),
    ("1h 15m", "75 minutes"),
    ("the APR", "the annual percentage rate"),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_two_spellings_of_one_thing_support_each_other(one, other):
    assert unsupported(f"We heard of {one} today.", about(other)) == []
    assert unsupported(f"We heard of {other} today.", about(one)) == []


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("6 million", "5 million and 6 towns"),
        ("5 billion", "5 million"),
        ("5 million", "5 towns and 2 million"),
        ("four", "3"),
        ("3.5", "35"),
        ("5,000", "5.000"),
        ("12%", "12 towns"),
        ("€40", "$40"),
        ("2019", "2018"),
        ("50", "47"),
        ("2 million", "1.6 million"),
        ("March 5", "March 3, when a total of some 5 towns voted"),
        ("April 3", "March 3"),
        ("2021-03-06", "March 5, 2021"),
        ("Tuesday", "Monday"),
        ("9:45", "9:15"),
        ("Anna Berg", "Anna Lund"),
        ("Austria", "Australia"),
        ("Daniela", "Daniel"),
        ("NATO", "the UN"),
        ("AP", "angry parents"),
        ("III", "phase two"),
        ("2.5 billion", "two point oh five billion"),
        ("Liberal Democrats", "a party"),
        ("Windows", "Android"),
        ("1M", "a hundred thousand"),
    ],
)
def test_what_differs_is_marked_whole(written, source):
    assert unsupported(f"We heard of {written} today.", about(source)) == [written]


@pytest.mark.parametrize(
    ("written", "wrong"),
    [
        ("$181.7 million", []),
        ("nearly $182 million", []),
        ("more than $180 million", []),
        ("$181.9 million", ["$181.9 million"]),
        ("more than $190 million", ["$190 million"]),
        ("about $300 million", ["$300 million"]),
    ],
)
def test_a_number_may_be_rounded_if_it_shows_it(written, wrong):
    assert unsupported(f"It took {written}.", "The film grossed $181,674,817.") == wrong


@pytest.mark.parametrize(
    "summary",
    [
        "One of them may march first, for a second time.",
        "Meanwhile, millions waited.",
        "Wildfires spread.",
        "1. Residents left.",
        'She said: "Nobody came."',
        "NEW: Officials agree.",
        "Storm Floods Coastal Towns",
        "STORM FLOODS COASTAL TOWNS",
        "Both sides agreed, and I left.",
        "IV. Outlook",
        "| 3 | Mgmt | Workarounds |",
        "A summary (under 100 words):",
        "The mood was Positive, said the Billing Department [Report, p. 12].",
    ],
)
def test_ordinary_words_are_no_names_or_numbers(summary):
    assert unsupported(summary, "It rained.") == []


def test_a_name_is_found_at_the_start_of_a_sentence_and_without_capitals():
    source = "The mayor met Anna Lund in Bergen on Monday."
    assert unsupported("Johnson met the mayor.", source) == ["Johnson"]
    assert unsupported("Kowalczyk met the mayor.", source) == ["Kowalczyk"]
    lowered = "anna lund met the mayor in chicago on friday , may 3 ."
    assert unsupported(lowered, source) == ["chicago", "friday", "may 3"]
    assert unsupported("Anna Lund was in Bergen.", source.lower()) == []


@pytest.mark.parametrize(
    ("language", "source", "right", "wrong", "marks"),
    [
        (
            "pt",
            "Em 5 de março, o Brasil gastou 2.500.000 reais, ou 3,5% do total, com três obras.",
            "Gastaram-se 2,5 milhões em 3 obras no Brasil, 3,5 por cento, a cinco de março.",
            "Uma obra no Chile custou dois milhões em abril.",
            ["Chile", "dois milhões", "abril"],
        ),
        (
            "de",
            "Die Stadt zahlte 2.000.000 Euro für 23 Häuser.",
            "Dreiundzwanzig Gebäude kosteten die Gemeinde zwei Millionen Euro.",
            "Herr Kowalczyk zahlte drei Millionen.",
            ["Kowalczyk", "drei Millionen"],
        ),
        (
            "ru",
            "Иван купил 5 книг в Москве.",
            "В Москву привезли 5 книг.",
            "Их 6 в Туле.",
            ["6", "Туле"],
        ),
        (
            "zh",
            "公司在2020年赚了5000000元。",
            "2020年利润为500万元。",
            "利润为600万元。",
            ["600万"],
        ),
    ],
)
def test_other_languages(language, source, right, wrong, marks):
    assert unsupported(right, source, language) == []
    assert unsupported(wrong, source, language) == marks


def test_the_share_counts_the_mentions_of_copied_sentences_too():
    source = ["Anna Lund paid $40 on Monday.", "She left."]
    scored = subject([source[0], "She paid in Oslo."], source)
    assert value(scorer(Unsupported, "unsupported").score(scored)) == 1 / 4


def test_a_mention_is_misheard_if_the_input_has_it_and_else_invented():
    heard = NoisyTopic([[Sentence("anna lund paid fifty dollars", EDITED, 0)]])
    scored = subject("Anna Lund paid $50 in Oslo.", "Anna Lund paid $15.", input=heard)
    values = scorer(Unsupported, "unsupported").score(scored)
    assert values.numbers["unsupported"] == {"value": 2 / 3, "invented": 1 / 3, "misheard": 1 / 3}
    assert [mark.statistic for mark in Detail.read(values.detail).marks] == ["misheard", "invented"]


def test_an_invention_past_the_budget_counts_and_true_names_there_do_not_dilute_it():
    source = "Anna Lund paid $40."
    scored = subject([source] * 30 + ["She paid in Oslo."], source, budget=Budget(words=4))
    assert value(scorer(Unsupported, "unsupported").score(scored)) == 1 / 3


def test_a_spoken_number_is_read_across_the_cut_between_two_passages():
    source = ["the branches are open and ninety", "two percent of our machines work"]
    assert unsupported("Of the machines, 92% work.", source) == []


def test_a_unit_or_a_scale_need_be_said_only_once():
    source = "Sales were 4.2 billion, up from 3.9. The margin was 18 percent, up from 16."
    assert unsupported("Sales had been $3.9B, and the margin 16%.", source) == []
    assert unsupported("Sales had been $16B.", source) == ["$16B"]


def test_a_summary_may_count_two_things_unless_the_source_counts_them():
    assert unsupported("Her two sons came.", "Her sons Al and Bo came.") == []
    assert unsupported("Her two sons came.", "Her three sons came.") == ["two"]


def test_a_title_may_be_added_to_a_name():
    assert unsupported("We met Finance Director Kowalczyk.", "Kowalczyk came.") == []
    assert unsupported("We met Dr. Green.", "Kowalczyk came.") == ["Green"]
    assert unsupported("We met Director Nowak.", "Kowalczyk came.") == ["Director Nowak"]


def test_a_headline_may_drop_the_article_of_a_fraction():
    assert unsupported("Third of adults smoke", "A third of adults smoke.") == []
    assert unsupported("Fifth of adults smoke", "A third of adults smoke.") == ["Fifth"]


def test_capitals_after_a_colon_tell_a_name_in_prose_but_not_under_a_label():
    assert unsupported("She named a supplier: the Blue River.", "It rained.") == ["Blue River"]
    assert unsupported("Current Status: Under Review", "It rained.") == []


def test_a_short_form_that_is_also_a_word_needs_its_capital():
    assert unsupported("They meet on Saturday.", "Anna sat down.") == ["Saturday"]
    assert unsupported("They meet on Saturday.", "Anna comes Sat.") == []


@pytest.mark.parametrize(
    ("source", "summary", "right", "wrong"),
    [
        ("The call-out was $120 and parts $65.", "The bill was {}.", "$185", "$195"),
        ("It had 12 faults, then 3, then 5.", "It had {} faults in total.", "20", "30"),
        ("The fee went from $80 to $100.", "The fee rose by {}.", "$20", "€20"),
        ("The fee went from $80 to $100.", "The fee rose {}.", "25%", "20%"),
        ("The margin went from 2.98% to 2.71%.", "It narrowed by {}.", "27 bps", "37 bps"),
        ("Of 1,200 cartons, 48 were wet.", "Rain spoiled {} of the cartons.", "4%", "6%"),
        ("It costs $410 million, and Ohio pays 80%.", "Ohio pays {}.", "$328M", "$348M"),
        ("The 3 heirs share £240,000.", "They get {} each.", "£80,000", "£60,000"),
        ("It was down from 14:07 to 14:49.", "It was down for {}.", "42 minutes", "42 hours"),
        ("She taught from 1975 to 1990.", "She taught for {}.", "15 years", "25 years"),
        ("It left on 25 March and came on 4 April.", "It took {}.", "10 days", "21 days"),
        ("Her brothers Al, Bo and Cy came.", "Her {} brothers came.", "three", "four"),
        ("It was built in 1974.", "It dates from the {}s.", "1970", "1960"),
        ("It was built in 1374.", "It dates from the {} century.", "14th", "13th"),
        ("his fever was thirty nine five", "His fever was {}.", "39.5°C", "38.5°C"),
        ("oxygen is down to eighty nine", "Oxygen is at {}.", "89%", "98%"),
        ("sales were forty thousand and costs thirteen", "Costs were {}.", "$13K", "$13M"),
        ("we earned sixty cents against twelve", "They had earned {}.", "$0.12", "$0.21"),
        ("it is eight, nine hundred", "It is {} at least.", "$800", "$700"),
        ("it is two and a half grand", "It is {}.", "£2,500", "£2,000"),
        ("give her five m l", "She gets {}.", "5 mL", "5 mg"),
        ("It is a two-and-a-half-hour film.", "It lasts {}.", "150 minutes", "120 minutes"),
        ("it stopped for an hour and ten", "It stopped for {}.", "70 minutes", "80 minutes"),
        ("Cases rose by a fifth last year.", "Cases rose {}.", "20%", "25%"),
        ("Add a quarter teaspoon.", "Add {}.", "¼ tsp", "½ tsp"),
        ("It runs thirty-six (36) months.", "It runs {}.", "3 years", "4 years"),
        ("it is due march first", "It is due {}.", "March 1", "March 2"),
        ("the pain is a six", "The pain is {}.", "6/10", "8/10"),
        ("Volkswagen cut pay.", "Pay was cut at {}.", "VW", "GM"),
        ("Prices rose in the euro zone.", "Prices rose in the {}.", "Eurozone", "Balkans"),
        ("One buyer in ten agreed.", "Just {} agreed.", "10%", "20%"),
        ("The request for proposals is out.", "The {} is out.", "RFP", "RFQ"),
        ("She has atrial fibrillation.", "She has {}.", "AFib", "ARDS"),
        ("Customer success is hiring.", "The {} team is hiring.", "CS", "UX"),
        ("Monthly actives doubled.", "They doubled {}.", "MAU", "ARR"),
        ("The camera has 50 megapixels.", "It has a 50 {} camera.", "MP", "HD"),
        ("The union, led by Lund, said no.", "Union {} said no.", "Leader Lund", "Leader Berg"),
        ("It declared an emergency.", "It declared a {} of Emergency.", "State", "Nevada"),
    ],
)
def test_what_follows_from_the_source_passes_and_a_change_of_it_does_not(
    source, summary, right, wrong
):
    assert unsupported(summary.format(right), source) == []
    assert unsupported(summary.format(wrong), source) == [wrong]


@pytest.mark.parametrize(
    ("source", "summary", "wrong"),
    [
        ("Adults pay $45 and children $20.", "Children pay $25.", "$25"),
        ("It has 3 doors and 4 seats.", "It has 7 seats.", "7"),
        ("It cost $120 and weighs 65 kg.", "It cost $185 in total.", "$185"),
        ("Her five sons include Al, Bo and Cy.", "Her three sons came.", "three"),
        ("We met Anna Lund.", "We met Anna Park.", "Anna Park"),
        ("Their health is poor.", "So says the World Health Office.", "World Health Office"),
        ("The European vote is near.", "So says the European Council.", "European Council"),
        ("It lay 62 km west and 35 km deep.", "It lay 62 miles west.", "62 miles"),
        ("Szabo, 67, lost on 9 of them.", "Szabo, 76, lost.", "76"),
        ("Ukraine signed it.", "It was signed by the UK.", "UK"),
        ("Datadog raised an alert.", "PagerDuty raised an alert.", "PagerDuty"),
        ("Their sales are up.", "They use Salesforce.", "Salesforce"),
        ("A federal budget passed.", "So says the FBI.", "FBI"),
    ],
)
def test_a_chance_likeness_to_the_source_is_no_support(source, summary, wrong):
    assert unsupported(summary, source) == [wrong]


def test_only_the_figures_of_the_passage_that_is_retold_are_added_up():
    source = ["Sales were $900 million and costs $87 million.", *["It rained."] * 5]
    source += ["The board met to discuss a buyback."]
    assert unsupported("Sales and costs came to $987 million.", source) == []
    assert unsupported("The board announced a $987 million buyback.", source) == ["$987 million"]


def test_nothing_is_worked_out_from_a_table_of_figures():
    table = " ".join(f"${each}" for each in range(1000, 1300, 10))
    assert unsupported("The total was $2,010.", f"Prices: {table}.") == ["$2,010"]


@pytest.mark.parametrize(("rows", "most"), [(slice(942), 15), (slice(942, None), 122)])
def test_the_design_sentences_keep_their_errors_rare(rows, most):
    """The later ones are harder: most have a paragraph as their source."""
    lines = (ROOT / "benchmarks/mentions/design.jsonl").read_text(encoding="utf-8").splitlines()
    wrong = [
        case[kind]
        for case in map(json.loads, lines[rows])
        for kind in ("faithful", "altered")
        if bool(unsupported(written_sentences(case[kind]), split_sentences(case["source"])))
        != (kind == "altered")
    ]
    assert len(wrong) <= most, wrong


def test_a_summary_without_mentions_and_a_sentence_cut_short_score_zero():
    score = scorer(Unsupported, "unsupported").score
    for summary in ([], "Nothing was said.", "It cost $5"):
        assert value(score(subject(summary, "It cost $5 million."))) == 0


PIECES = "1 05 2,000 3.5 1.2.3 9:30 ٣ ² ½ , . : - / % $ m st one two half a and point million May "
PIECES += (
    "march 2020 12/31/99 U.S. Ann O'Neil İ ß dozen per cent oh 万 of zero hundred third nearly"
)


@given(
    st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=12),
    st.sampled_from([" ", ""]),
    st.sampled_from(["en", "pt", "de", "zh", "xx"]),
)
def test_any_text_supports_itself(pieces, gap, language):
    text = gap.join(pieces)
    mentions = Mentions(CleanSource((text,), language)).check(text)
    assert all(each.is_supported and text[each.start : each.end].strip() for each in mentions)


@given(*[st.lists(st.sampled_from([*PIECES.split(), "total", "by", "each", "9" * 40]))] * 2)
def test_any_text_can_be_checked_against_any_other(summary, source):
    text = " ".join(summary)
    mentions = Mentions(CleanSource((" ".join(source),), "en"), allows_arithmetic=True).check(text)
    assert all(text[each.start : each.end].strip() for each in mentions)


def test_real_articles_support_their_own_sentences_in_lower_case(shared):
    lines = (shared / "rated/faithbench/corpus.jsonl").read_text(encoding="utf-8").splitlines()
    for line in lines:
        sentences = split_sentences(json.loads(line)["documents"][0])
        assert unsupported([sentence.lower() for sentence in sentences], sentences) == []
