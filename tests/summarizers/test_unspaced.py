"""Chinese, Japanese and Thai, with the word segmenter and without it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.metrics.rouge.gauge import RecallGauge
from sumcurve.metrics.rouge.scorer import RougeScorer
from sumcurve.metrics.rouge.settings import parse_flags
from summarizers import Budget, summarize
from summarizers.cpsum.training import learn_background
from summarizers.model_words import UNSEGMENTED_WARNING
from summarizers.registry import SYSTEMS
from summarizers.spec import parse_spec
from summarizers.text import segmenter
from summarizers.text.analysis import analyse
from summarizers.text.language import get_language
from summarizers.text.source import Source
from summarizers.text.words import chunks, join_chunks, word_count, words
from tests.corpora.writing import write, write_table

TEXTS = {
    "zh": [
        "河水在夜里淹没了学校。",
        "居民说：“学校的道路关闭了。”",
        "救援队在 3 天以后赶到学校。",
        "市长说没有人受伤。",
    ],
    "ja": [
        "昨日の夜、川の水があふれた。",
        "住民は学校に避難した。",
        "学校の道路は閉鎖された。",
        "市長は無事だと話した。",
    ],
    "th": ["วันนี้ฝนตกหนักมาก", "ถนนหลายสายถูกปิดเพราะน้ำท่วม", "โรงเรียนปิด 3 วัน", "ฝนทำให้ถนนเสียหาย"],
}
PLAIN = [name for name, system in SYSTEMS.items() if not system.is_oracle and "cpsum" not in name]


@pytest.fixture
def without_segmenter(monkeypatch):
    """Switches the segmenter off, until the test undoes it."""

    def switch(is_installed):
        monkeypatch.setattr(segmenter, "_is_installed", lambda: is_installed)
        get_language.cache_clear()
        analyse.cache_clear()

    switch(False)
    yield lambda: switch(True)
    switch(True)


def test_words_are_found_and_keep_their_punctuation():
    assert words("住民は学校に避難した。", "ja")[:5] == ["住民", "は", "学校", "に", "避難"]
    assert chunks("他说：“学校 iPhone。”", "zh") == ["他", "说：", "“学校 ", "iPhone。”"]
    assert word_count("他说：“学校 iPhone。”") == 2


@given(st.lists(st.sampled_from([*"学校的。“ aß1😀́", "ฝน", "した"])).map("".join))
def test_chunks_give_the_text_back_and_hold_every_word(text):
    parts = chunks(text, "zh")
    assert join_chunks(parts, "zh") == text.strip()
    places = get_language("zh").word_places(text)
    assert len(places) == len(words(text, "zh"))
    assert all(0 <= place < len(parts) for place in places)


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("system", PLAIN)
def test_every_system_keeps_to_a_budget_of_real_words(system, language):
    chosen = summarize([TEXTS[language]], system, Budget(words=10), language=language)
    lengths = [word_count(sentence, language) for sentence in chosen]
    assert 0 < len(chosen) < 4
    assert sum(lengths) - max(lengths) < 10


def test_a_run_cuts_and_scores_real_words(tmp_path, sumcurve):
    topic = {"documents": [["学生居民学校道路"]], "references": ["学校居民"], "language": "zh"}
    sumcurve("corpus", "add", "news", write_table(tmp_path / "a.jsonl", [topic]), "--words", 2)
    run = sumcurve("run", "news", "--system", "lead", "--noise", "oversample=2").last_line
    first = sumcurve("export", run).rows[0]
    # Of four words the cut leaves 学生 and 居民, and the reference has only the second.
    assert (first["noise"], first["words"], first["recall"]) == ("none", "4", "0.50000")


def test_the_cut_counts_real_words_but_unicode_tokens_stay_characters():
    def recall(tokens):
        scorer = RougeScorer(["学校道路"], parse_flags("-n 1 -l 2", tokens), "zh")
        return scorer.score("学生居民学校道路")["ROUGE-1"].recall

    assert (recall("words"), recall("unicode")) == (0, 1)


def test_the_oracle_sees_the_same_cut():
    first, *others = TEXTS["zh"]
    settings, references = parse_flags("-n 2 -l 9", "words"), [others[0] + others[1]]
    scorer = RougeScorer(references, settings, "zh")
    assert RecallGauge(references, settings, "zh")("ROUGE-1", [first], others) == [
        scorer.score(f"{first}\n{other}")["ROUGE-1"].recall for other in others
    ]


def test_a_background_of_characters_still_gives_its_summaries(tmp_path, without_segmenter):
    def run(name):
        spec = parse_spec("cpsum")
        arguments = spec.values | {"background": tmp_path / name}
        return spec.built_in.run(Source([TEXTS["zh"]], "zh"), Budget(sentences=3), arguments)

    pairs = [("".join(TEXTS["zh"]), TEXTS["zh"][2])]
    learn_background(pairs, "zh").save(tmp_path / "old")
    before = run("old")
    without_segmenter()
    learn_background(pairs, "zh").save(tmp_path / "new")
    assert run("old").indices == before.indices
    assert set(run("old").warnings) == {*before.warnings, UNSEGMENTED_WARNING}
    assert run("new").indices[0] == 2
    assert UNSEGMENTED_WARNING not in run("new").warnings


def test_without_the_segmenter_nothing_is_scored_silently(tmp_path, sumcurve, without_segmenter):
    text = write(tmp_path / "a.txt", "".join(TEXTS["zh"]))
    assert '".[languages]"' in sumcurve("summarize", text, "--language", "zh").err
    items = write_table(tmp_path / "a.jsonl", [{"candidate": "学校", "reference": "学生"}])
    refused = sumcurve("rouge", items, "--language", "zh")
    assert (refused.code, refused.out) == (1, "")
    assert '".[languages]"' in refused.err
    by_characters = sumcurve("rouge", items, "--language", "zh", "--tokens", "unicode")
    assert by_characters.rows[0]["f1"] == "0.50000"
    assert "single characters" in by_characters.err
