"""The one folder that holds everything a user makes."""

import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from store.connection import Database, open_store


@dataclass(frozen=True)
class Home:
    folder: Path

    @classmethod
    def current(cls) -> "Home":
        chosen = os.environ.get("SUMCURVE_HOME") or user_data_path("sumcurve", appauthor=False)
        return cls(Path(chosen).expanduser().absolute())

    def open(self) -> AbstractContextManager[Database]:
        return open_store(self.database)

    @property
    def database(self) -> Path:
        return self.folder / "sumcurve.db"

    @property
    def models(self) -> Path:
        return self.folder / "models"

    @property
    def prompts(self) -> Path:
        """Those that were typed on a page."""
        return self.folder / "prompts"

    @property
    def downloads(self) -> Path:
        return self.folder / "downloads"

    @property
    def cache(self) -> Path:
        """What runs derive from corpora and models, and can derive again."""
        return self.folder / "cache"

    @property
    def jobs(self) -> Path:
        """Locks, logs and progress of background processes."""
        return self.folder / "jobs"
