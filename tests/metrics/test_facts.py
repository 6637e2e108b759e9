import pytest

from sumcurve.metrics.detail import Detail
from sumcurve.metrics.facts import Facts
from summarizers.budget import Budget
from summarizers.text.sentences import split_sentences
from tests.metrics.subjects import scorer, subject, value

SOURCE = "Last week Apple bought a startup."


def ticks(facts, summary, **parts):
    scored = subject(split_sentences(summary), SOURCE, facts=facts, **parts)
    [(_, values)] = scorer(Facts, "facts").evaluate([scored])
    found = list(Detail.read(values.detail).ticks)
    assert value(values) == sum(found) / len(facts)
    return found


@pytest.mark.parametrize(
    ("fact", "right", "wrong"),
    [
        ("The refund is $40.", "She gets a refund of forty dollars.", "The refund is $50."),
        ("The refund is $40.", "A $40 refund was issued.", "The refund is 40 euros."),
        ("Omar will call the vendor.", "Omar calls the vendor.", "Priya will call the vendor."),
        ("Omar will call the vendor.", "Vendor call: Omar", "Omar will not call the vendor."),
        ("Omar will call the vendor.", "omar is to call the vendor .", "Omar was late."),
        ("The launch moves to March 5.", "Launch moved to 5 March.", "It moves to March 6."),
        ("Revenue rose 12%.", "Revenue was up 12 percent.", "Revenue fell 12%."),
        ("Revenue rose 12%.", "Revenue grew 12%.", "Revenue rose 8%. Costs rose 12%."),
        ("Anna Lund resigned.", "Lund resigned.", "Anna Berg resigned."),
        ("Apple bought the startup.", "It was bought by Apple.", "Google bought the startup."),
        ("She takes 50 mg of sertraline.", "Sertraline 50mg.", "She takes 50 mg of fluoxetine."),
        ("She is not eligible.", "She isn't eligible.", "She is eligible."),
        ("One engineer will visit.", "An engineer will visit.", "Three engineers will visit."),
        ("They sent one new router.", "They sent 1 router.", "They sent three new modems."),
        ("The seats were cut to one.", "Seats were cut to 1.", "The seats were cut to three."),
        ("The repair takes one day.", "The repair takes 24 hours.", "The repair takes 3 days."),
        ("She was charged twice.", "She was charged 2 times.", "She was charged three times."),
        ("The second visit failed.", "The 2nd visit failed.", "The third visit failed."),
        ("A crew comes today.", "Today a crew comes.", "A crew comes on Friday."),
        ("No card details were given.", "She never gave card details.", "She gave card details."),
        ("The agent refunded $42.", "Agent refunds $42.", "The agent refused to refund $42."),
        ("He reset the password.", "The password was reset.", "He failed to reset the password."),
        ("She has a fever.", "She reports a fever.", "She denies fever."),
        ("She has no fever.", "She denies fever.", "She has a fever."),
        ("Sales fell to $9 million.", "Sales declined to $9 million.", "Sales rose to $9 million."),
        ("She cannot pay $96.", "She is unable to pay $96.", "She will pay $96."),
        ("The fee fell to $5.", "They set up a fee of $5.", "The fee went up to $5."),
    ],
)
def test_a_fact_is_found_in_other_forms_but_not_with_a_wrong_name_or_number(fact, right, wrong):
    assert ticks([fact], right) == [True]
    assert ticks([fact], wrong) == [False]


def test_what_facts_share_does_not_find_them():
    facts = ["The old ferry sank.", "The old ferry carried sheep.", "The old ferry was insured."]
    assert ticks(facts, "The old ferry sank.") == [True, False, False]


def test_only_what_is_inside_the_budget_counts():
    facts = ["The ferry sank.", "Divers saved the crew."]
    assert ticks(facts, " ".join(facts), budget=Budget(words=3)) == [True, False]
    assert ticks(facts, "") == [False, False]


def test_a_topic_without_facts_has_no_value():
    for summary in ([], "The ferry sank."):
        [(_, values)] = scorer(Facts, "facts").evaluate([subject(summary)])
        assert value(values) is None
