"""Whether a trained model has seen a corpus's topics. If so, its scores on them mean nothing."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from store.connection import Database
from store.corpora import get_topic
from store.records import Corpus
from sumcurve import __version__
from sumcurve.corpora import builtin
from sumcurve.engine.plan import PlannedSystem
from sumcurve.home import Home
from sumcurve.systems.trained import BACKGROUND, EXTRACTOR, list_models, model_folder
from sumcurve.topic import Topic, as_topic, digest
from summarizers.errors import InputError
from summarizers.model_files import read_manifest, verify_model
from summarizers.registry import OTHER_TOPICS

if TYPE_CHECKING:
    from summarizers.cpsum.background import Background

_SAMPLED_SENTENCES, _RARE_BIGRAMS = 20, 64
_SAME_TEXT, _SIMILAR_TEXT = 0.98, 0.5
_FEWEST_KEPT_BIGRAMS = 5


def refuse_trained_topics(
    home: Home, db: Database, systems: Iterable[PlannedSystem], corpus: Corpus, topics: int
) -> None:
    for system in systems:
        for parameter, name in system.models.items():
            if name == OTHER_TOPICS:
                continue
            folder = model_folder(home, name, system.resolved.get(parameter))
            if topic := _first_trained_topic(home, db, folder, corpus, topics):
                raise InputError(
                    f"The {parameter} '{folder.name}' was trained on topics of {corpus.name}, such "
                    f"as '{topic}', so {system.name} would know their answers. Train it on other "
                    "texts, or leave it out."
                )


def models_for(home: Home, db: Database, corpus: Corpus, kind: str) -> list[str]:
    """The names of the models of this kind that were not trained on the corpus's topics."""
    return [
        model.name
        for model in list_models(home)
        if model.kind == kind and _is_usable(home, db, home.models / model.name, corpus)
    ]


def _is_usable(home: Home, db: Database, folder: Path, corpus: Corpus) -> bool:
    try:
        return not _first_trained_topic(home, db, folder, corpus, corpus.topics)
    except InputError:
        return False  # It is damaged, which must not keep a form from offering the others.


def _first_trained_topic(
    home: Home, db: Database, folder: Path, corpus: Corpus, topics: int
) -> str | None:
    """Its id. The search takes a second or more, so its result is kept in the cache."""
    manifest = read_manifest(folder)
    kept = home.cache / "leakage" / digest(__version__, manifest.fingerprint, corpus.hash, topics)
    try:
        position = json.loads(kept.read_bytes())
    except (OSError, ValueError):
        verify_model(folder)
        has_seen = _test_for(folder, manifest.kind)
        candidates = enumerate(_topics(db, corpus, range(topics)))
        position = next((n for n, topic in candidates if has_seen(topic)), None)
        with suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(position), encoding="utf-8")
    return None if position is None else next(_topics(db, corpus, [position])).id


def _topics(db: Database, corpus: Corpus, positions: Iterable[int]) -> Iterator[Topic]:
    if not corpus.id:  # The built-in corpus is stored only when it is first run.
        return map(builtin.aclsum_topics().__getitem__, positions)
    return (as_topic(get_topic(db, corpus.id, position)) for position in positions)


def _test_for(folder: Path, kind: str) -> Callable[[Topic], bool]:
    if kind == BACKGROUND:
        from summarizers.cpsum.background import open_background

        return partial(_is_in_background, open_background(folder))
    if kind == EXTRACTOR:
        from summarizers.keyphrases.model import training_documents

        return partial(_has_document, training_documents(folder))
    return lambda topic: False


def _has_document(known: set[int], topic: Topic) -> bool:
    from summarizers.keyphrases.model import document_key

    texts = [" ".join(sentences) for sentences in (*topic.documents, topic.sentences)]
    return any(document_key(text) in known for text in texts)


def _is_in_background(background: "Background", topic: Topic) -> bool:
    """A background lists the bigrams of each training pair, so the pair can be found again.

    It counts if its document is the topic's text. It also counts if all that its summary kept is
    in the topic's references, and one text holds most of the other: a transcript of the same
    recording, say, or one of the topic's several documents.
    """
    import numpy as np

    from summarizers.text.keys import bigram_keys, find, term_keys
    from summarizers.text.language import get_language

    def bigrams(texts: list[str]) -> np.ndarray:
        """Their rows in the background, and -1 for each that it does not know."""
        terms = get_language(background.language).terms("\n".join(texts))
        return find(background.keys, np.unique(bigram_keys(term_keys(terms))))

    def counts_by_pair(rows: np.ndarray) -> np.ndarray:
        pairs = np.concatenate([background.kept(rows).indices, background.left(rows).indices])
        return np.bincount(pairs, minlength=len(background))

    def may_hold_the_text() -> bool:
        """The rarest bigrams of a few sentences rule out nearly every topic, at little cost."""
        sampled = bigrams(topic.sentences[:: max(1, len(topic.sentences) // _SAMPLED_SENTENCES)])
        known, left = sampled[sampled >= 0], background.left_starts
        rare = known[np.argsort(left[known + 1] - left[known])[:_RARE_BIGRAMS]]
        return len(rare) > 0 and counts_by_pair(rare).max() >= len(rare) / 4

    referred = bigrams(topic.references)
    kept = np.bincount(background.kept(referred[referred >= 0]).indices, minlength=len(background))
    knows_references = (kept == background.kept_sizes) & (kept >= _FEWEST_KEPT_BIGRAMS)
    if not knows_references.any() and not may_hold_the_text():
        return False
    own, sizes = bigrams(topic.sentences), background.kept_sizes + background.left_sizes
    shared = counts_by_pair(own[own >= 0])
    is_same = shared >= _SAME_TEXT * np.maximum(sizes, len(own))
    is_similar = shared >= _SIMILAR_TEXT * np.minimum(sizes, len(own))
    return bool(((shared > 0) & (is_same | (is_similar & knows_references))).any())
