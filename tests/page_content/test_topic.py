"""The Topic page: its columns, its list, and the marks on summaries and on the source."""

import json
import re
from difflib import SequenceMatcher

import pytest

from sumcurve.library.results.study import Study
from sumcurve.metrics.detail import Mark
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import parse_flags
from sumcurve.noise.model import INJECTED
from sumcurve.pages.blocks import Buttons, Cards, Code, Details, Notice, Passage, Tone, plain, walk
from sumcurve.pages.topic.marked_text import marked_sentences
from sumcurve.render.html import HtmlWriter
from summarizers.budget import Budget
from tests.endpoint import MODEL
from tests.endpoint import said as answer
from tests.page_content.reading import (
    blocks,
    many_towns,
    opened,
    said,
    table,
    texts,
    toned,
    town_rows,
    view,
    write_lines,
)  # fmt: skip
from tests.support import MARKUP, cell, run_now


def sheet(system, level, topic="flood", **more):
    """Clean beside noisy."""
    shown = view("topic", side=f"1:{system}", at=["none", level], topic=topic, **more)
    return blocks(shown, Cards)[0]


def passages(card):
    return [block for block in card.blocks if isinstance(block, Passage)]


def tags(card):
    return [[plain(tag) for tag in passage.text[:-1]] for passage in passages(card)]


def text_of(card):
    return [passage.text[-1] for passage in passages(card)]


def lit(cards):
    return [int(each.number) for each in passages(cards.beside[0]) if each.tone == Tone.LIT]


def inside(card, kind):
    return [block for block in walk([card]) if isinstance(block, kind)]


def test_matches_and_the_cut_are_where_rouge_has_them():
    scorer = RougeScorer(["the rivers flooded a town"], parse_flags("-n 2 -m -l 6"))
    sentences = ["One river flooded us.", "No town was a wreck."]
    first, second = marked_sentences(sentences, "en", budget=Budget(words=6), scorer=scorer)
    assert toned(first, Tone.PAIR_MATCH) == ["river flooded"]
    assert toned(second, Tone.WORD_MATCH) == ["town"]
    assert plain(second) == "No town budget ends was a wreck."
    assert toned(second, Tone.BEYOND) == ["was a wreck."]
    _, second = marked_sentences(sentences, "en", budget=Budget(words=8), scorer=scorer)
    assert plain(second) == "No town ROUGE stops was a budget ends wreck."


def test_a_limit_in_bytes_may_end_inside_a_character():
    scorer = RougeScorer(["um"], parse_flags("-n 1 -b 6"))
    (text,) = marked_sentences(["um avô bom"], "pt", scorer=scorer)
    assert plain(text) == "um avô ROUGE stops bom"


def test_a_struck_out_word_is_not_shaded_as_a_match():
    scorer, restored = RougeScorer(["the rose"], parse_flags("-n 1")), "The river soon rose, today"
    (text,) = marked_sentences(["the liver rose"], "en", scorer=scorer, restored={0: restored})
    assert toned(text, Tone.STRUCK) == ["river", "soon", "today"]
    assert toned(text, Tone.WRONG) == ["liver"] and toned(text, Tone.WORD_MATCH) == ["the", "rose"]


def test_a_metric_marks_the_words_that_its_characters_touch():
    marks = [Mark(1, 8, 17, "no such sum")]
    first, second = marked_sentences(["It cost 5 million."] * 2, "en", marks=marks)
    assert not toned(first, Tone.BOXED) and toned(second, Tone.BOXED) == ["5", "million."]


@pytest.mark.parametrize(("noise", "level"), [("speech", 0.5), ("boundary-errors", 0.8)])
def test_kept_and_lost_agree_with_a_diff_of_the_two_summaries(db, noise, level):
    """Lead keeps the source's order, so a plain diff finds the words that both hold."""
    run, _ = run_now("aclsum", ["lead"], [f"{noise}={level}"], topics=12, metrics=["none"])
    seen = set()
    for position, topic in enumerate(Study.load(db, run).topics):
        cards = sheet("lead", f"{noise}={level}", topic).cards
        results = cell(db, run, position, "lead"), cell(db, run, position, "lead", noise, level)
        words = [
            [re.findall(r"[^\W_]+", (s.restored or s.text).lower()) for s in quoted]
            for quoted in ([r.quoted(n) for n in range(len(r.sentences))] for r in results)
        ]
        flat = [[word for sentence in side for word in sentence] for side in words]
        matches = SequenceMatcher(None, *flat, autojunk=False).get_matching_blocks()
        for side, absent in enumerate(["lost", "swapped in"]):
            held = {
                match[side] + n for match in matches if match.size > 3 for n in range(match.size)
            }
            start = 0
            for sentence, (mark, *_) in zip(words[side], tags(cards[side]), strict=True):
                share = len(held & set(range(start, start + len(sentence)))) / len(sentence)
                start += len(sentence)
                # The diff passes over runs of up to three words, so it is unsure near a half.
                if abs(share - 0.5) * len(sentence) > 3:
                    assert mark.endswith("kept" if share > 0.5 else absent), (topic, sentence)
                    seen.add(mark)
    assert {"kept", "mostly kept", "mostly swapped in", "swapped in"} <= seen


def test_sentences_are_tagged_by_what_the_noise_made_of_them(towns, db):
    noises = ["off-topic=9", "oversample=9", "missing-text=0.5", "boundary-errors=2"]
    run, _ = run_now(systems=["random", "cpsum"], noises=noises, sentences=9, metrics=["none"])
    clean = cell(db, run, 0, "random")
    source = {passage.text for passage in clean.passages}
    foreign = [text not in source for text in cell(db, run, 0, "random", "off-topic", 9).sentences]
    noisy = sheet("random", "off-topic=9").cards[1]
    assert ["injected" in each for each in tags(noisy)] == foreign and any(foreign)
    repeats = sum("repeated" in each for each in tags(sheet("random", "oversample=9").cards[1]))
    assert repeats == 9 - len(set(cell(db, run, 0, "random", "oversample", 9).sentences)) > 0
    assert {each[0] for each in tags(sheet("cpsum", "oversample=9").cards[1])} == {"kept"}
    left = " ".join(cell(db, run, 0, "random", "missing-text", 0.5).input.flat_texts)
    gone = [" ".join(text.split()[:3]) not in left for text in clean.sentences]
    before = tags(sheet("random", "missing-text=0.5").cards[0])
    assert ["not in the noisy input" in each for each in before] == gone and any(gone)
    assert not any(
        "repeated" in each for each in tags(sheet("random", "boundary-errors=2").cards[1])
    )


def test_an_imported_sentence_lights_up_what_it_rests_on(towns, db, sumcurve, tmp_path):
    run, _ = run_now(systems=["lead"], noises=["off-topic=2"])
    given = cell(db, run, 0, "lead", "off-topic", 2).passages
    added = next(n for n, each in enumerate(given) if each.origin == INJECTED)
    own = next(n for n, each in enumerate(given) if each.origin != INJECTED)
    lines = [f"Then {given[n].text}" for n in (own, added)] + ["Zebras adore jazz."]
    noisy = {"topic": "flood", "noise": "off-topic", "level": 2, "summary": "\n".join(lines)}
    rows = [noisy | {"system": "v2"}, noisy | {"system": "v3"}]
    rows.append(
        {"topic": "flood", "noise": "none", "level": 0, "system": "v3", "summary": lines[1]}
    )
    assert sumcurve("import", 1, write_lines(tmp_path / "s.jsonl", rows)).code == 0
    card = sheet("v2", "off-topic=2").cards[1]
    assert tags(card) == [[], ["rests on injected text"], ["rests on nothing"]]
    first, second, third = (opened(passage.link) for passage in passages(card))
    found = [lit(blocks(each, Cards)[0]) for each in (first, second, third)]
    assert found == [[own + 1], [added + 1], []]
    assert "(injected by the noise" in said(second) and "rests on nothing in" in said(third)
    # The other system wrote that sentence without the noise too, even where that is not shown.
    for levels in (["none", "off-topic=2"], ["off-topic=2"]):
        assert "injected text" not in said(view("topic", side="1:v3", at=levels, topic="flood"))


def test_a_long_source_is_whole_and_lit_at_the_chosen_sentence(towns, db):
    run, _ = run_now(systems=["random"], noises=["oversample=100"], topics=1)
    result = cell(db, run, 0, "random", "oversample", 100)
    cards = sheet("random", "oversample=100", sentence="2-2")
    assert lit(cards) == [result.summary.indices[1] + 1]
    assert sum(bool(each.number) for each in passages(cards.beside[0])) == len(result.passages)


def test_the_source_shows_what_denoise_dropped_and_why(towns, db):
    run, _ = run_now(systems=["lead", "lead:denoise=true"], noises=["oversample=2"])
    dropped = cell(db, run, 0, "lead:denoise=true", "oversample", 2).dropped

    def struck(**more):
        shown = view("topic", side=["1:lead", "1:lead:denoise=true"], topic="flood", **more)
        source = passages(blocks(shown, Cards)[0].beside[0])
        return sum(len(toned(each.text, Tone.STRUCK)) for each in source), said(shown)

    count, text = struck()
    assert count == len(dropped) > 0 and dropped[0].reason in text
    assert f"Dropped by denoise: {count} of" in text and struck(sentence="1-1")[0] == 0


def test_why_sentences_were_chosen_is_shown_step_by_step(towns):
    run_now(systems=["cpsum", "kp-centrality"], metrics=["none"])
    shown = view("topic", side=["1:cpsum", "1:kp-centrality"], topic="flood")
    assert "key phrases and their confidence" in said(shown) and "After step 1" in said(shown)
    first, second, *_ = blocks(shown, Buttons)[-1].buttons
    assert first.link is None and "Before step 2" in said(opened(second.link))


def test_sides_of_two_runs_stand_side_by_side_with_their_differences_marked(towns, plugin):
    plugin(
        "def old(documents, budget):\n    return 'The river flooded the town on Monday.'\n"
        "def new(documents, budget):\n    return 'The river floods the lower town, not the mill.'"
    )
    run_now(systems=["bot=mine:old"], name="last week")
    run_now(systems=["bot=mine:new"], noises=["oversample=2", "shuffle=1"], name="this week")
    shown = view("topic", side=["2:bot", "1:bot"], at="oversample=2", topic="flood")
    new, old = blocks(shown, Cards)[0].cards
    assert plain(old.title) == "bot (last week) · Oversampling 2×" and shown.runs == [2, 1]
    assert toned(text_of(new), Tone.DIFFERENT) == ["lower", "not the mill."]
    assert toned(text_of(old), Tone.DIFFERENT) == ["on Monday."]
    matches = blocks(opened(shown.query.link(marks="matches")), Cards)[0].cards[0]
    assert not toned(text_of(new), Tone.WORD_MATCH) and not toned(text_of(matches), Tone.DIFFERENT)
    assert toned(text_of(matches), Tone.WORD_MATCH)
    text = said(view("topic", side=["2:bot", "1:bot"], at="shuffle=1", topic="flood"))
    assert "Its run does not have this level." in text


@pytest.mark.parametrize("sides", [["lead", "luhn"], ["luhn"]])
def test_arrow_keys_step_through_the_topics_by_their_difference(sumcurve, tmp_path, sides):
    rows = [row | {"Title": f"On {row['id']}"} for row in many_towns(4)]
    sumcurve("corpus", "add", "many", write_lines(tmp_path / "c.jsonl", rows))
    run_now("many", ["lead", "luhn"], ["word-errors=0.4"], metrics=["none"])
    values = {
        (row["topic"], row["system"], row["noise"]): float(row["f1"])
        for row in sumcurve("export", 1).rows
        if row["metric"] == "ROUGE-1"
    }

    def difference(topic):
        if len(sides) == 1:
            return values[topic, "luhn", "none"] - values[topic, "luhn", "word-errors"]
        return abs(values[topic, "lead", "word-errors"] - values[topic, "luhn", "word-errors"])

    listed = table(view("topic", side=[f"1:{side}" for side in sides]), "Topic")
    link, visited = next(iter(listed.values()))["Topic"].link, []
    while link:
        shown = opened(link)
        steps = blocks(shown, Buttons)[0]
        visited.append(shown.query.topic)
        assert plain(steps.text).startswith(
            f"On {visited[-1]} · {visited[-1]} · {len(visited)} of 12"
        )
        link = next(button.link for button in steps.buttons if button.key == "ArrowRight")
    found = list(map(difference, visited))
    assert len(set(visited)) == 12 and found == pytest.approx(sorted(found, reverse=True), abs=1e-4)
    assert list(listed) == [f"On {topic}" for topic in visited[:10]]
    assert list(table(opened(steps.buttons[-1].link), "Topic")) == [f"On {t}" for t in visited[10:]]


def test_the_whole_answer_is_shown_with_the_end_of_the_budget(sumcurve, plugin, tmp_path):
    rows = [{"id": row["id"], "documents": row["documents"]} for row in town_rows()]
    path = write_lines(tmp_path / "c.jsonl", rows)
    sumcurve("corpus", "add", "bare", path, "--no-references", "--words", 5)
    raw = "<think>Hm.</think>\nThe river rose above its banks. It cost 4711 euros."
    refusal = "I'm sorry, but I can't help with that."
    plugin(
        "def write(documents, budget):\n"
        f"    return {raw!r} if 'flood' in str(documents) else {refusal!r}"
    )
    run_now("bare", ["mine:write"], ["none"])
    (card,) = blocks(view("topic", topic="flood"), Cards)[0].cards
    first, second = text_of(card)
    assert plain(first) == "The river rose above its budget ends banks."
    assert toned(second, Tone.BOXED) == ["4711", "euros."] and "Reference" not in said(
        view("topic", topic="flood")
    )
    assert inside(card, Code) == [Code(raw)] and not inside(card, Details)[-1].is_open
    (card,) = blocks(view("topic", topic="comet"), Cards)[0].cards
    assert plain(inside(card, Notice)[0].text).startswith("Refused")
    assert inside(card, Code) == [Code(refusal)] and inside(card, Details)[-1].is_open
    listed = table(view("topic", metric="answered", flawed=True), "Topic")
    assert {name: [*row.values()][1].note for name, row in listed.items()} == {
        "library": "refused",
        "comet": "refused",
    }


def test_each_sample_can_be_shown(towns, endpoint, sumcurve):
    numbers = iter(range(100, 200))
    endpoint.answer = lambda prompt: answer(f"It rained for {next(numbers)} days.")
    run_now(systems=[f"new=llm:model={MODEL}:temperature=1", "lead"], noises=["none"], samples=3)
    rows = map(json.loads, sumcurve("export", 1, "--format", "summaries").out.splitlines())
    own = {r["sample"]: r["summary"] for r in rows if (r["system"], r["topic"]) == ("new", "flood")}
    shown = view("topic", side=["1:new", "1:lead"], topic="flood", sample=[0, 2])
    first, third, lead = blocks(shown, Cards)[0].cards
    assert [inside(card, Code)[0].text for card in (first, third)] == [own[0], own[2]]
    assert plain(third.title).endswith("sample 2") and plain(lead.title) == "Lead · Original"


def test_facts_are_ticked_and_invented_is_marked_apart_from_misheard(sumcurve, plugin, tmp_path):
    clean = {"id": "q", "documents": [["Sales rose to 40 million euros.", "Costs fell in Lisbon."]]}
    facts = ["Sales rose to 40 million euros.", "Costs fell in Lisbon."]
    heard = json.loads(json.dumps(clean).replace("40", "14"))
    for name, row in (("calls", clean | {"facts": facts}), ("heard", heard)):
        path = write_lines(tmp_path / f"{name}.jsonl", [row])
        sumcurve("corpus", "add", name, path, "--no-references")
    plugin(
        "def write(documents, budget):\n    return ' '.join(documents[0]) + ' It has 987 shops.'"
    )
    run_now("calls", ["mine:write"], ["none"], variants=["asr=heard"])
    shown = view("topic", topic="q")
    _, after = blocks(shown, Cards)[0].cards
    ticks = [list(row.values()) for row in texts(table(shown, "Facts")).values()]
    assert ticks == [[facts[0], "✓ found", "✗ missing"], [facts[1], "✓ found", "✓ found"]]
    assert "1 of 2 facts" in said(shown)
    (listed,) = table(view("topic"), "Topic").values()
    assert listed["Topic"].note == " ".join(facts)
    assert toned(text_of(after), Tone.BOXED) == ["987"] and "14" in toned(text_of(after), Tone.WARY)
    assert toned(text_of(after), Tone.TAG) == ["invented"]
    destroyed = table(view("diagnostics"), "Which facts")
    assert {fact: plain(row["asr"]) for fact, row in destroyed.items()} == {
        facts[0]: "lost in 1 of 1"
    }
    assert opened(destroyed[facts[0]]["asr"].link).query.at == ("none", "asr=1")


def test_a_judge_s_reason_is_shown_as_text(towns, endpoint):
    endpoint.answer = lambda prompt: answer(json.dumps({"reason": MARKUP, "score": 4}))
    run_now(systems=["lead"], noises=["none"], metrics=[f"judge:model={MODEL}"], topics=1)
    shown = view("topic", topic="flood")
    assert f"Judge, 4: {MARKUP}" in said(shown)
    assert "<b>A_B" not in HtmlWriter().blocks(shown.blocks)
