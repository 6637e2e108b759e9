"""The models and donor sentences that a run's tasks read, each made once and kept in the cache."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from store.connection import Database
from store.corpora import get_topic, iter_topics, stored_hashes, topic_names
from store.records import Corpus
from sumcurve.backends.component import text_versions
from sumcurve.engine.plan import Planned, PlannedSystem
from sumcurve.engine.task import Supply
from sumcurve.home import Home
from sumcurve.systems.trained import model_folder
from sumcurve.topic import digest, training_pairs
from summarizers.errors import InputError
from summarizers.model_files import read_manifest, save_model, verify_model
from summarizers.registry import OTHER_TOPICS, SYSTEMS
from summarizers.text.segmenter import segmenter_version

if TYPE_CHECKING:
    from summarizers.cpsum.background import Background

FOLDS = 5
MAX_DONOR_SENTENCES = 50_000
_LEARNER = "cpsum"
"""Its version covers how a background is learnt."""


def forget_deleted_corpora(home: Home, db: Database) -> None:
    """What was derived from a corpus goes when its text does."""
    kept = stored_hashes(db)
    for kind in ("donors", "folds"):
        for folder in home.cache.glob(f"{kind}/[!.]*"):
            if folder.name.partition("-")[0] not in kept:
                shutil.rmtree(folder, ignore_errors=True)


class Supplies:
    def __init__(
        self, home: Home, db: Database, corpus: Corpus, report: Callable[[str], object]
    ) -> None:
        self._home, self._db, self.corpus, self._report = home, db, corpus, report
        self._checked: dict[Path, Supply] = {}
        self._folders: dict[str, Path] = {}

    def models(self, system: PlannedSystem, position: int, language: str) -> dict[str, Supply]:
        return {
            parameter: self._fold(self.folds[position], language)
            if name == OTHER_TOPICS
            else self._trained(system, parameter, int(system.settings.get("pairs", 0)))
            for parameter, name in system.models.items()
        }

    def noise_models(self, noise: Planned) -> dict[str, Supply]:
        return {parameter: self._trained(noise, parameter, 0) for parameter in noise.models}

    def donors(self) -> Supply:
        def make(folder: Path) -> None:
            topics: list[tuple[object, ...]] = []
            size = 0
            # A large corpus lends from a fixed, scattered sample of its topics.
            for position in sorted(range(len(self._names)), key=lambda n: digest(self._names[n])):
                if size >= MAX_DONOR_SENTENCES and len(topics) > 1:
                    break
                topic = get_topic(self._db, self.corpus.id, position)
                topics.append((topic.name, topic.documents, [], topic.language))
                size += sum(map(len, topic.documents))
            save_model(folder, "donors", {"topics": json.dumps(topics)}, {})

        return self._cached(self._home.cache / "donors" / f"{self.corpus.hash}-documents", make)

    @cached_property
    def _names(self) -> list[str]:
        return topic_names(self._db, self.corpus.id)

    @cached_property
    def folds(self) -> list[int]:
        """By the rank of a topic's id, so that the corpus's order does not matter."""
        ranks = {name: rank for rank, name in enumerate(sorted(self._names))}
        return [ranks[name] % FOLDS for name in self._names]

    def _fold(self, fold: int, language: str) -> Supply:
        def make(folder: Path) -> None:
            from summarizers.cpsum.training import learn_background

            stage = f"Learning from the other topics, fold {fold + 1} of {FOLDS}"
            self._report(stage)
            pairs = (
                pair
                for topic in iter_topics(self._db, self.corpus)
                if self.folds[topic.position] != fold and topic.language == language
                for pair in training_pairs(topic)
            )
            learn_background(pairs, language, lambda *_: self._report(stage)).save(folder)

        versions = digest(SYSTEMS[_LEARNER].version, text_versions(), segmenter_version(language))
        name = f"{self.corpus.hash}-{versions[:8]}-{language}-{fold}"
        return self._cached(self._home.cache / "folds" / name, make)

    def _trained(self, planned: Planned, parameter: str, pairs: int) -> Supply:
        fingerprint = planned.resolved[parameter]
        if fingerprint not in self._folders:
            name = planned.models[parameter]
            self._folders[fingerprint] = model_folder(self._home, name, fingerprint)
        folder = self._folders[fingerprint]
        whole = self._checked.get(folder) or self._check(folder)
        if not pairs or pairs >= read_manifest(folder).facts["pairs"]:
            return whole

        def make(target: Path) -> None:
            self._first_pairs(folder, pairs).save(target)

        key = f"{whole.key}-{SYSTEMS[_LEARNER].version}-{pairs}"
        return self._cached(self._home.cache / "first-pairs" / folder.name / key, make)

    def _first_pairs(self, folder: Path, pairs: int) -> "Background":
        from summarizers.cpsum.background import open_background
        from summarizers.cpsum.training import first_pairs

        stage = f"Learning from the first {pairs:,} pairs of {folder.name}"
        self._report(stage)
        return first_pairs(open_background(folder), pairs, lambda *_: self._report(stage))

    def _cached(self, folder: Path, make: Callable[[Path], None]) -> Supply:
        if folder in self._checked:
            return self._checked[folder]
        if not folder.exists():
            # Another run may be making the same thing.
            with suppress(FileExistsError):
                make(folder)
        try:
            return self._check(folder)
        except InputError as error:
            raise InputError(f"The cache is damaged. Delete {folder} and resume.") from error

    def _check(self, folder: Path) -> Supply:
        verify_model(folder)
        supply = Supply(read_manifest(folder).fingerprint, str(folder))
        return self._checked.setdefault(folder, supply)
