import re

from store.records import Condition
from sumcurve.library.case import Case
from sumcurve.library.study import Study
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.noise.model import EDITED, KEPT, Sentence
from sumcurve.reports.marked_text import marked_sentences
from sumcurve.reports.topic_cards import topic_cards
from tests.support import run_now


def spans(html, kind):
    return re.findall(rf'<span class="sc-{kind}">([^<]*)', html)


def test_matches_and_the_cut_are_where_rouge_has_them():
    scorer = RougeScorer(["the rivers flooded a town"], parse_flags("-n 2 -m -l 6"))
    sentences = [
        Sentence(text, KEPT, 0) for text in ("One river flooded us.", "No town was a wreck.")
    ]
    first, second = marked_sentences(sentences, scorer)
    assert spans(first, "pair") == ["river flooded"] and spans(second, "word") == ["town"]
    assert second.endswith('<span class="sc-cut">cut</span> was a wreck.</span>')


def test_word_errors_are_marked_inline():
    sentence = Sentence("the liver rose", EDITED, 0, "the river rose today")
    (html,) = marked_sentences([sentence], RougeScorer(["x"], parse_flags("-n 1")))
    assert re.findall("<del>(.*?)</del>", html) == ["river", "today"]
    assert spans(html, "wrong") == ["liver"]


def test_sentences_are_marked_by_what_became_of_them(towns, db):
    grid = {
        "systems": ["random", "cpsum"],
        "noises": ["off-topic=9", "oversample=9"],
        "sentences": 9,
    }
    study = Study.load(db, run_now(**grid)[0])

    def tags(system, noise):
        case = Case(db, study, "flood", Condition(noise, 9, 0))
        html = topic_cards(case, [system], "ROUGE-1", "recall")
        return re.findall(r'sc-tag sc-(\w+)"', html), case.noisy(system)

    found, choice = tags("random", "off-topic")
    foreign = [s for s in choice.sentences if s.source is None]
    assert found.count("injected") == len(foreign) > 0 and "lost" in found
    words = sum(len(sentence.text.split()) for sentence in foreign)
    assert choice.values["traits"]["injected_share"] == words / choice.values["traits"]["words"]
    found, choice = tags("random", "oversample")
    assert found.count("repeated") == 9 - len(set(choice.summary.text.split("\n"))) > 0
    assert choice.values["traits"]["has_repeat"]
    assert set(tags("cpsum", "oversample")[0]) <= {"kept", "copy"}


def test_two_halves_of_one_sentence_are_no_repeat(towns, db):
    study = Study.load(db, run_now(systems=["lead"], noises=["boundary-errors=2"], sentences=99)[0])
    case = Case(db, study, "flood", Condition("boundary-errors", 2, 0))
    sources = [sentence.source for sentence in case.noisy("lead").sentences]
    assert len(set(sources)) < len(sources)
    assert "sc-repeated" not in topic_cards(case, ["lead"], "ROUGE-1", "recall")
