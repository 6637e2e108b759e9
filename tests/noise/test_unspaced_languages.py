"""Chinese, Japanese and Thai have no spaces between words, and get none from a noise."""

import jiwer
import pytest

from sumcurve.noise.alignment import aligned_variant
from sumcurve.noise.model import COPY
from sumcurve.noise.registry import perturb
from sumcurve.topic import Topic
from summarizers.text.words import words

SENTENCES = {
    "zh": ["昨天晚上河水上涨，政府关闭了学校。", "农民已经把动物送到北方的山上。"],
    "ja": ["昨日の夜に川の水が増えて、市は学校を閉めた。", "農家は動物を北の山へ移した。"],
    "th": ["เมื่อคืนน้ำในแม่น้ำสูงขึ้นและรัฐบาลปิดโรงเรียน", "ชาวนาย้ายสัตว์ไปที่ภูเขาทางเหนือ"],
}


@pytest.fixture(params=SENTENCES)
def topic(request):
    return Topic("t", [SENTENCES[request.param] * 20], [], request.param)


def segmented(texts, language):
    return " ".join(word for text in texts for word in words(text, language))


@pytest.mark.parametrize(("name", "level"), [("word-errors", 0.165), ("speech", 1)])
def test_errors_fall_on_words_not_on_sentences(topic, name, level):
    noisy = perturb(topic, name, level, 0)
    said, heard = (segmented(t, topic.language) for t in (topic.sentences, noisy.flat_texts))
    assert noisy.achieved["word error rate"] == pytest.approx(0.165, abs=0.005)
    # The segmenter may cut the neighbours of a wrong word in another way.
    assert 0.16 < jiwer.wer(said, heard) < 0.25 and " " not in "".join(noisy.flat_texts)
    measured = aligned_variant(topic, noisy.texts).achieved["word error rate"]
    assert measured == pytest.approx(jiwer.wer(said, heard), abs=0.01)


def test_false_boundaries_fall_inside_sentences(topic):
    noisy = perturb(topic, "boundary-errors", 1, 0)
    assert "".join(noisy.flat_texts) == "".join(topic.sentences)
    assert any(not text.endswith(tuple(topic.sentences)) for text in noisy.flat_texts)


def test_near_duplicates_keep_most_of_their_text(topic):
    noisy = perturb(topic, "near-duplicate", 2, 0)
    copies = [sentence for sentence in noisy.sentences if sentence.origin == COPY]
    originals = [topic.sentences[copy.source] for copy in copies]
    assert 0.1 < jiwer.cer(originals, [copy.text for copy in copies]) < 0.35


def test_missing_text_counts_words(topic):
    lost = perturb(topic, "missing-text", 0.33, 0).achieved["share lost"]
    assert lost == pytest.approx(0.33, abs=0.004)
