"""A copy of the store, the models and the prompts, consistent even while a run writes."""

import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from store.backup import copy_database
from sumcurve.home import Home
from sumcurve.systems.trained import model_names
from summarizers.errors import InputError


def back_up(home: Home, target: Path | None = None) -> Path:
    """The new folder is itself a home. It appears whole or not at all."""
    target = target or home.folder / "backups" / f"{datetime.now():%Y%m%d-%H%M%S}"
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} exists. A backup goes into a new or empty folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        copy = Home(Path(scratch, "home"))
        with home.open() as db:
            copy_database(db, copy.database)
        for name in model_names(home):
            shutil.copytree(home.models / name, copy.models / name)
        if home.prompts.is_dir():
            shutil.copytree(home.prompts, copy.prompts)
        copy.folder.replace(target)
    return target
