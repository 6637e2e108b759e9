"""The marks on a topic's summaries and on its source."""

import json
import re
from difflib import SequenceMatcher

import pytest

from sumcurve.library.results.case import Case, Condition
from sumcurve.library.results.study import Study
from sumcurve.library.runs import get_run
from sumcurve.metrics.detail import Detail, Mark
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.noise.model import INJECTED
from sumcurve.reports.topic.marked_text import marked_sentences
from sumcurve.reports.topic.sheet import Sheet
from tests.pages import plain
from tests.support import MARKUP, run_now


def spans(html, kind):
    return re.findall(rf'<span class="sc-{kind}"[^>]*>([^<]*)', html)


def sheet_of(db, run, systems, noise, level, topic="flood"):
    study = Study.load(db, run)
    metric = next(iter(study.plan.metrics.values()))
    case = Case(db, study, topic, Condition(noise, level, 0))
    return Sheet(case, systems, metric, metric.main_statistic, 3)


def names(card):
    return [[tag.name for tag in tags] for tags in card.all_tags]


def lit(html):
    return list(map(int, re.findall(r'<p class="sc-lit[^>]*><small>(\d+)', html)))


def test_matches_and_the_cut_are_where_rouge_has_them():
    scorer = RougeScorer(["the rivers flooded a town"], parse_flags("-n 2 -m -l 6"))
    first, second = marked_sentences(
        ["One river flooded us.", "No town was a wreck."], "en", scorer
    )
    assert spans(first, "pair") == ["river flooded"] and spans(second, "word") == ["town"]
    assert second.endswith('cut</span> <span class="sc-beyond">was a wreck.</span>')


def test_a_struck_out_word_is_not_shaded_as_a_match():
    scorer = RougeScorer(["the rose"], parse_flags("-n 1"))
    (html,) = marked_sentences(["the liver rose"], "en", scorer, {0: "The river soon rose, today"})
    assert re.findall("<del>(.*?)</del>", html) == ["river", "soon", "today"]
    assert spans(html, "wrong") == ["liver"]
    assert re.findall('<span class="sc-word">(.*?)</span>', html) == ["the", "rose"]


def test_a_metric_marks_the_words_that_its_characters_touch():
    marks = [Mark(1, 8, 17, "no such sum")]
    first, second = marked_sentences(["It cost 5 million."] * 2, "en", marks=marks)
    assert not spans(first, "doubted") and spans(second, "doubted") == ["5", "million."]


@pytest.mark.parametrize(("noise", "level"), [("speech", 0.5), ("boundary-errors", 0.8)])
def test_lost_and_new_agree_with_a_diff_of_the_two_summaries(db, noise, level):
    """Lead keeps the source's order, so a plain diff finds the words that both hold."""
    run, _ = run_now("aclsum", ["lead"], [f"{noise}={level}"], topics=12, metrics=["none"])
    seen = set()
    for topic in Study.load(db, run).topics:
        cards = sheet_of(db, run, ["lead"], noise, level, topic).cards
        said = [
            [re.findall(r"[^\W_]+", (s.restored or s.text).lower()) for s in quoted]
            for quoted in ([c.choice.quoted(n) for n in range(len(c.tags))] for c in cards)
        ]
        flat = [[word for sentence in side for word in sentence] for side in said]
        blocks = SequenceMatcher(None, *flat, autojunk=False).get_matching_blocks()
        for side, absent in enumerate(["lost", "new"]):
            held = {b[side] + n for b in blocks if b.size > 3 for n in range(b.size)}
            start = 0
            for sentence, (mark, *_) in zip(said[side], names(cards[side]), strict=True):
                share = len(held & set(range(start, start := start + len(sentence)))) / len(
                    sentence
                )
                # The diff passes over runs of up to three words, so it is unsure near a half.
                if abs(share - 0.5) * len(sentence) > 3:
                    assert mark.endswith("kept" if share > 0.5 else absent), (topic, sentence)
                    seen.add(mark)
    assert {"kept", "mostly kept", "mostly new", "new"} <= seen


def test_sentences_are_marked_by_what_the_noise_made_of_them(towns, db):
    noises = ["off-topic=9", "oversample=9", "missing-text=0.5", "boundary-errors=2"]
    run, _ = run_now(systems=["random", "cpsum"], noises=noises, sentences=9)
    clean, noisy = sheet_of(db, run, ["random"], "off-topic", 9).cards
    source = {passage.text for passage in clean.choice.passages}
    foreign = [text not in source for text in noisy.choice.sentences]
    assert ["injected" in tags for tags in names(noisy)] == foreign and any(foreign)
    _, noisy = sheet_of(db, run, ["random"], "oversample", 9).cards
    repeats = sum("repeated" in tags for tags in names(noisy))
    assert repeats == 9 - len(set(noisy.choice.sentences)) > 0
    _, noisy = sheet_of(db, run, ["cpsum"], "oversample", 9).cards
    assert {tags[0] for tags in names(noisy)} == {"kept"}
    clean, noisy = sheet_of(db, run, ["random"], "missing-text", 0.5).cards
    left = " ".join(noisy.choice.input.flat_texts)
    gone = [" ".join(text.split()[:3]) not in left for text in clean.choice.sentences]
    assert ["not in the noisy input" in tags for tags in names(clean)] == gone and any(gone)
    assert "repeated" not in sheet_of(db, run, ["random"], "boundary-errors", 2).html()


def test_an_imported_sentence_lights_up_what_it_rests_on(towns, db, sumcurve, tmp_path):
    run, _ = run_now(systems=["lead"], noises=["off-topic=2"])
    passages = sheet_of(db, run, ["lead"], "off-topic", 2).cards[1].choice.passages
    added = next(n for n, each in enumerate(passages) if each.origin == INJECTED)
    own = next(n for n, each in enumerate(passages) if each.origin != INJECTED)
    lines = [f"Then {passages[n].text}" for n in (own, added)] + ["Zebras adore jazz."]
    row = {"topic": "flood", "noise": "off-topic", "level": 2, "summary": "\n".join(lines)}
    (tmp_path / "s.jsonl").write_text(json.dumps(row))
    assert sumcurve("import", 1, tmp_path / "s.jsonl", "--system", "v2").code == 0
    sheet = sheet_of(db, get_run(db, 1), ["v2"], "off-topic", 2)
    assert names(sheet.cards[1]) == [[], ["rests on injected text"], ["rests on nothing"]]
    first, second, third = (sheet.html(f"1-noisy-{n}", scrolls=True) for n in (1, 2, 3))
    assert (lit(first), lit(second), lit(third)) == ([own + 1], [added + 1], [])
    assert "(injected by the noise" in plain(second) and "rests on nothing in" in plain(third)


def test_a_long_source_is_whole_on_the_page_and_folded_in_the_minutes(towns, db):
    run, _ = run_now(systems=["random"], noises=["oversample=100"], topics=1)
    sheet = sheet_of(db, run, ["random"], "oversample", 100)
    choice = sheet.cards[1].choice
    page, minutes = sheet.html("1-noisy-2", scrolls=True), sheet.html("1-noisy-2")
    assert lit(page) == lit(minutes) == [choice.summary.indices[1] + 1]
    assert page.count("><small>") - minutes.count("><small>") == len(choice.passages) - 3
    folded = [int(n.replace(",", "")) for n in re.findall(r"… ([\d,]+) sentence", minutes)]
    assert sum(folded) == len(choice.passages) - 3


def test_the_source_shows_what_denoise_dropped_and_why(towns, db):
    run, _ = run_now(systems=["lead", "lead:denoise=true"], noises=["oversample=2"])
    sheet = sheet_of(db, run, ["lead", "lead:denoise=true"], "oversample", 2)
    dropped, html = sheet.cards[3].choice.dropped, sheet.html(scrolls=True)
    assert html.count("<s>") == len(dropped) > 0 and dropped[0].reason in html
    assert f"Dropped by denoise: {len(dropped)} of" in html
    assert "<s>" not in sheet.html("1-noisy-1", scrolls=True)


def test_any_metric_s_marks_and_reason_are_shown_as_text(towns, db):
    sheet = sheet_of(db, run_now()[0], ["lead"], "none", 0)
    choice = sheet.cards[0].choice
    whole = Mark(1, 0, len(choice.sentences[1]))
    choice.details["mine"] = Detail([Mark(0, 0, 2), whole], "made up", MARKUP)
    html = sheet.html()
    assert names(sheet.cards[0])[:2] == [[], ["made up"]]
    assert spans(html, "doubted")[0] == choice.sentences[0].split()[0]
    assert f"mine: {MARKUP}" in plain(html) and "<b>A_B" not in html
