"""A trained model knows the words that it learned from: a segmenter's, or single characters."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from summarizers.errors import InputError
from summarizers.model_files import read_manifest
from summarizers.text.segmenter import INSTALL, UNSPACED_LANGUAGES, is_segmented

if TYPE_CHECKING:
    from summarizers.text.source import Source

UNSEGMENTED_WARNING = (
    "Its model was trained without a word segmenter, so the system did not compare real words. "
    "Train the model again for that."
)


def as_models_read_it(source: "Source", arguments: Iterable[object]) -> tuple["Source", list[str]]:
    """The source in the words of the models among `arguments`, and any warning."""
    if source.language not in UNSPACED_LANGUAGES:
        return source, []
    models = {path.name: read_manifest(path).facts for path in arguments if isinstance(path, Path)}
    for name, facts in models.items():
        if facts.get("language") != source.language:
            continue
        if "segmenter" in facts and not is_segmented(source.language):
            raise InputError(f"The model '{name}' needs the word segmenter. Run {INSTALL}.")
        if "segmenter" not in facts and is_segmented(source.language):
            return source.unsegmented(), [UNSEGMENTED_WARNING]
    return source, []
