"""Files that a user writes in an editor: prompts, rubrics and configs."""

from pathlib import Path

from sumcurve.corpora.disk.nodes import Import
from sumcurve.corpora.entry import as_it_looks


def read_typed(path: Path) -> tuple[str, list[str]]:
    """The text, which is the same for files that look alike, and warnings."""
    with Import() as source:
        text = as_it_looks(source.open(path).text())
    return "\n".join(map(str.rstrip, text.split("\n"))), source.account.warnings
