"""What a system is given."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from summarizers.text.analysis import Analysis, analyse


class Source:
    """Documents as lists of sentences. An *index* counts sentences through all documents.

    Copies of a sentence have an index each, but share one *row* of `distinct`.
    """

    def __init__(
        self,
        documents: Sequence[Sequence[str]],
        language: str = "en",
        seed: int = 0,
        segmented: bool = True,
    ) -> None:
        self.documents = [document for document in documents if document]
        self.language = language
        self.seed = seed
        self._segmented = segmented
        self.sentences = [sentence for document in self.documents for sentence in document]

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def distinct(self) -> Analysis:
        return analyse(tuple(sorted(set(self.sentences))), self.language, self._segmented)

    @cached_property
    def rows(self) -> np.ndarray:
        """Each index's row."""
        row_of = {text: row for row, text in enumerate(self.distinct.texts)}
        return np.fromiter(map(row_of.__getitem__, self.sentences), dtype=np.int64)

    @cached_property
    def copies(self) -> np.ndarray:
        """How often each row occurs."""
        return np.bincount(self.rows).astype(float)

    @cached_property
    def first_index(self) -> np.ndarray:
        """Where each row first occurs."""
        return np.unique(self.rows, return_index=True)[1]

    @cached_property
    def document_numbers(self) -> np.ndarray:
        """Each index's document."""
        return np.repeat(np.arange(len(self.documents)), list(map(len, self.documents)))

    @cached_property
    def positions(self) -> np.ndarray:
        """Each index's place in its document, from 0."""
        return np.concatenate([np.arange(len(document)) for document in self.documents])

    def indices_of(self, rows: Iterable[int]) -> list[int]:
        return [int(self.first_index[row]) for row in rows]

    def only(self, indices: Iterable[int]) -> "Source":
        """The sentences at these indices, which must ascend, in their documents."""
        documents: list[list[str]] = [[] for _ in self.documents]
        for index in indices:
            documents[self.document_numbers[index]].append(self.sentences[index])
        return Source(documents, self.language, self.seed, self._segmented)

    def unsegmented(self) -> "Source":
        """The same, with each character of Chinese or Japanese as a term."""
        return Source(self.documents, self.language, self.seed, segmented=False)
