"""Files that a user writes in an editor: prompts, rubrics and configs."""

from pathlib import Path

from sumcurve.corpora.characters import as_it_looks
from sumcurve.corpora.disk.decoding import read_text
from sumcurve.corpora.disk.nodes import Import
from summarizers.errors import InputError

_FORMATTED = (".rtf", ".doc", ".docx", ".odt", ".pages", ".pdf")


def read_typed(path: Path) -> tuple[str, list[str]]:
    """The text, which is the same for files that look alike, and warnings."""
    with Import(has_encoding_option=False) as source:
        file = source.open(path)
        # TextEdit saves rich text under any name.
        if file.suffix in _FORMATTED or (text := read_text(file)).startswith("{\\rtf"):
            raise InputError(f"{file.label} is a formatted document. Save it as plain text.")
    # An upload's folder is temporary, so a warning gives the name alone.
    warnings = [note.replace(file.label, file.name, 1) for note in source.notices.messages()]
    return "\n".join(map(str.rstrip, as_it_looks(text).split("\n"))), warnings
