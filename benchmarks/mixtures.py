"""Noise for fitting and measuring the denoiser. Nothing can be told from position or order."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

from pyarrow.parquet import ParquetFile

from sumcurve.noise.model import INJECTED
from sumcurve.noise.registry import perturb
from sumcurve.topic import Topic
from summarizers.text.sentences import split_sentences


class Mixture(NamedTuple):
    documents: list[list[str]]
    is_own: list[bool]
    """For each sentence. A copy of one of the topic's is its own."""


class Mixer:
    """Each method mixes one kind of noise into the topic."""

    def __init__(self, topic: Topic, corpus: Sequence[Topic], seed: int = 0) -> None:
        self._topic, self._seed = topic, seed
        self._others = [other for other in corpus if other.id != topic.id]
        self._chance = Random(f"{topic.id} {seed}")

    def clean(self) -> Mixture:
        return self._mixed()

    def simulated(self, noise: str, level: float) -> Mixture:
        """One of sumcurve's own noises."""
        noisy = perturb(self._topic, noise, level, self._seed, self._others)
        return Mixture(noisy.texts, [each.origin != INJECTED for each in noisy.sentences])

    def stories(self, count: int, share: float = 0.5) -> Mixture:
        """Other stories, each with `share` times as many documents as the topic."""
        size = round(share * len(self._topic.documents))
        picks = (
            self._chance.sample(other.documents, min(size, len(other.documents)))
            for other in self._chance.sample(self._others, count)
        )
        return self._mixed(documents=list(chain.from_iterable(picks)))

    def stray_documents(self, multiple: int) -> Mixture:
        pool = [document for other in self._others for document in other.documents]
        return self._mixed(self._chance.sample(pool, multiple * len(self._topic.documents)))

    def stray_sentences(self, multiple: float, topics: int | None = None) -> Mixture:
        """`multiple` times as many as the topic has, from all other topics or only a few."""
        pool = self._sentences_of(topics or len(self._others))
        return self._mixed(strays=self._chance.sample(pool, min(self._count(multiple), len(pool))))

    def repeated_lines(self, multiple: float) -> Mixture:
        """Short stretches of other topics, repeated with changes, stand in for boilerplate."""
        chance = self._chance
        picked = chance.sample(self._sentences_of(5), chance.randint(2, 10))
        picked += chance.sample(self._sentences_of(30), chance.randint(0, 25))
        lines = [" ".join(text.split()[: chance.randint(2, 18)]) for text in picked]
        return self._mixed(strays=self._changed(lines, multiple, chance.uniform(0, 0.2)))

    def near_copies(self, multiple: float) -> Mixture:
        sentences = self._topic.sentences
        picked = self._chance.sample(sentences, 1 + len(sentences) // self._chance.randint(2, 12))
        return self._mixed(copies=self._changed(picked, multiple, self._chance.uniform(0, 0.3)))

    def _count(self, multiple: float) -> int:
        return round(multiple * len(self._topic.sentences))

    def _sentences_of(self, topics: int) -> list[str]:
        picked = self._chance.sample(self._others, min(topics, len(self._others)))
        return [text for other in picked for text in other.sentences]

    def _changed(self, texts: list[str], multiple: float, share: float) -> list[str]:
        """Copies in which a share of the words is lost, or gives way to a word of the topic."""
        chance, vocabulary = self._chance, " ".join(self._topic.sentences).split()

        def changed(word: str) -> str:
            if chance.random() >= share:
                return word
            return chance.choice(["", chance.choice(vocabulary)])

        return [
            " ".join(filter(None, map(changed, text.split()))) or text
            for text in chance.choices(texts, k=self._count(multiple))
        ]

    def _mixed(
        self,
        documents: Sequence[Sequence[str]] = (),
        strays: Sequence[str] = (),
        copies: Sequence[str] = (),
    ) -> Mixture:
        mixed = [[(text, True) for text in document] for document in self._topic.documents]
        for added, is_own in ((strays, False), (copies, True)):
            for text in added:
                document = self._chance.choice(mixed)
                document.insert(self._chance.randint(0, len(document)), (text, is_own))
        mixed += [[(text, False) for text in document] for document in documents]
        if documents:
            self._chance.shuffle(mixed)
        texts = [[text for text, _ in document] for document in mixed]
        return Mixture(texts, [is_own for document in mixed for _, is_own in document])


def articles(parquet: Path, count: int) -> list[Topic]:
    """The first articles in a file of CNN/DailyMail, each a topic."""
    rows = next(ParquetFile(parquet).iter_batches(count)).to_pylist()
    topics = (
        Topic(row["id"], [split_sentences(row["article"], "en")], [row["highlights"]])
        for row in rows
    )
    return [topic for topic in topics if topic.sentences]
