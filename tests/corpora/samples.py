"""Small made-up inputs for every reader, and what each must be read as."""

import textwrap

from sumcurve.corpora.keyphrases import KeyphraseDocument
from sumcurve.corpora.rouge_items import RougeItem
from sumcurve.topic import Topic

TOPICS = [
    Topic(
        "são-paulo",
        [["Rain fell on São Paulo, and roads shut.", '"It’s over," said Dr. Peña.']],
        ["Rain shut São Paulo’s roads."],
    ),
    Topic(
        "fair",
        [["The café held a fair; crowds came.", "It took €1,200.50.", "Nobody left early."]],
        ["A café held a fair.\nCrowds came."],
    ),
    Topic("17", [["Ships left the port at dawn.", "They came back full."]], ["Ships came back."]),
]
ARTICLES = [
    'Rain fell on São Paulo, and roads shut. "It’s over," said Dr. Peña.',
    "The café held a fair; crowds came. It took €1,200.50.\n\nNobody left early.",
    "Ships left the port at dawn. They came back full.",
]
CORPUS_ROWS = [
    {"id": topic.id, "article": article, "highlights": topic.references[0]}
    for topic, article in zip(TOPICS, ARTICLES, strict=True)
]

SUMMARIES = [
    ("mine", "oversample", 2, 1, "são-paulo", '"It’s over," said Dr. Peña.'),
    ("mine", "word-errors", 0.25, 2, "fair", "The café held a fair; crowds came.\nNobody left."),
    ("yours", "none", 0, 0, "17", "Ships left."),
]
SUMMARY_ROWS = [
    dict(zip(("system", "noise", "level", "seed", "topic", "summary"), values, strict=True))
    for values in SUMMARIES
]

RATINGS = [4.5, -1, 0]
RATED_ROWS = [
    {"id": row["topic"], "summary": "The gold one.", "prediction": row["summary"], "rating": rating}
    for row, rating in zip(SUMMARY_ROWS, RATINGS, strict=True)
]

ROUGE_ITEMS = [
    RougeItem("a", "The café opened, at last.", ["A café opened; it’s full."]),
    RougeItem("b", 'Ships left.\n"Good," we said.', ["Ships came back."]),
]
ROUGE_ROWS = [
    {"id": item.id, "candidate": item.candidate, "reference": item.references[0]}
    for item in ROUGE_ITEMS
]

KEYPHRASE_DOCUMENTS = [
    KeyphraseDocument(ARTICLES[1], ["café", "town fair"], "en", "train"),
    KeyphraseDocument("A avó fez pão, e saiu.", ["avó", "pão"], "pt", "test"),
]
KEYPHRASE_ROWS = [
    {"text": d.text, "keyphrases": "; ".join(d.phrases), "language": d.language, "split": d.split}
    for d in KEYPHRASE_DOCUMENTS
]


def _sgml(article):
    paragraphs = article.replace("é", "&eacute;").replace(" and ", " and\n").split("\n\n")
    body = "".join(f"<P>\n{paragraph}\n</P>\n" for paragraph in paragraphs)
    return f"<DOC>\n<DOCNO> X1 </DOCNO>\n<HEADLINE>News</HEADLINE>\n<TEXT>\n{body}</TEXT>\n</DOC>\n"


def _story(row):
    highlights = "".join(f"\n@highlight\n\n{line}\n" for line in row["highlights"].splitlines())
    return f"{row['article']}\n{highlights}"


def _cues(article, decimal_mark):
    times = "00:00:01.000 --> 00:00:02.500".replace(".", decimal_mark)
    lines = textwrap.wrap(" ".join(article.split()), 25)
    return "".join(f"{number}\n{times}\n{line}\n\n" for number, line in enumerate(lines, 1))


def _references(pattern):
    return {pattern.format(row["id"]): row["highlights"] + "\n" for row in CORPUS_ROWS}


# Folders, as the text of each file by its name.
TEXT_TREE = {
    f"documents/{row['id']}.txt": row["article"].replace(" and ", " and\n") + "\n"
    for row in CORPUS_ROWS
} | _references("references/{}.1.txt")
SGML_TREE = {
    f"docs/{row['id']}/NEWS19990101.0001": _sgml(row["article"]) for row in CORPUS_ROWS
} | _references("models/{}.M.100.T.A")
STORY_TREE = {f"{row['id']}.story": _story(row) for row in CORPUS_ROWS}
WEBVTT_TREE = {
    f"{row['id']}.vtt": "WEBVTT\n\n" + _cues(row["article"], ".") for row in CORPUS_ROWS
} | _references("{}.summary.txt")
SUBRIP_TREE = {
    f"talks/{row['id']}.srt": _cues(row["article"], ",") for row in CORPUS_ROWS
} | _references("summaries/{}.txt")
ALIGNED_TREE = {
    "test.source": "".join(article.replace("\n\n", " ") + "\n" for article in ARTICLES),
    "test.target": "".join(topic.references[0].replace("\n", " <q> ") + "\n" for topic in TOPICS),
}
