"""Published corpora, as their makers distribute them."""

from itertools import islice

from sumcurve.corpora.builtin import aclsum_topics
from sumcurve.corpora.keyphrases import read_keyphrase_documents
from sumcurve.corpora.options import ReadOptions
from sumcurve.corpora.reading import open_pairs, read_corpus
from sumcurve.corpora.summaries import read_imported


def sizes(topics):
    documents = sum(len(topic.documents) for topic in topics)
    return len(topics), documents, sum(len(topic.references) for topic in topics)


def test_aclsum():
    topics = aclsum_topics()
    assert sizes(topics) == (250, 250, 250)
    assert len({topic.id for topic in topics}) == 250
    assert all(len(topic.references[0].splitlines()) == 3 for topic in topics)


def test_opinosis(shared):
    reading = read_corpus(shared / "opinosis", ReadOptions(sentence_per_line=True))
    assert sizes(reading.topics) == (51, 51, 238)
    # It has 7,086 lines, of which a few are long and without punctuation.
    assert 7086 <= sum(len(topic.sentences) for topic in reading.topics) < 7120
    encoding, cuts = reading.warnings
    assert "Windows-1252" in encoding
    assert "without sentence punctuation" in cuts


def test_duc_2004(shared):
    folder = shared / "duc2004"
    topics = read_corpus(folder / "docs", ReadOptions(references=folder / "models")).topics
    sentences = [sentence for topic in topics for sentence in topic.sentences]
    assert sizes(topics) == (50, 500, 200)
    assert 13_000 < len(sentences) < 13_400
    assert not any("<TEXT>" in text or "<P>" in text or "&amp;" in text for text in sentences)
    summaries = read_imported(folder / "published-summaries.jsonl").summaries
    assert len(summaries) == 650
    assert {summary.topic for summary in summaries} == {topic.id for topic in topics}


def test_cnn_as_stories_and_as_parquet(shared):
    assert sizes(read_corpus(shared / "cnn-stories").topics) == (20, 20, 20)
    pairs = list(islice(open_pairs(shared / "cnn").texts, 200))
    assert sum(len(article) > len(highlights) > 0 for article, highlights in pairs) > 190


def test_key_phrase_corpora(shared):
    documents = read_keyphrase_documents(shared / "keyphrases")
    assert [document.language for document in documents] == ["pt"] * 110 + ["en"] * 500
