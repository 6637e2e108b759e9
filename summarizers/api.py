from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from summarizers.budget import Budget
from summarizers.errors import InputError
from summarizers.model_files import verify_model
from summarizers.spec import parse_spec

_DEFAULT_BUDGET = Budget(words=100)


def summarize(
    documents: Sequence[str | Sequence[str]],
    system: str = "learned-coverage",
    budget: Budget = _DEFAULT_BUDGET,
    *,
    language: str = "en",
    seed: int = 0,
    models: Mapping[str, str | PathLike[str]] | None = None,
) -> list[str]:
    """The sentences that `system` chooses, in the order that it gives them.

    A document is running text or a list of sentences. `models` gives the folder of each trained
    model that the spec names.

    >>> summarize(["Rain fell. Roads shut."], "lead", Budget(sentences=1))
    ['Rain fell.']
    """
    # Imported here so that `import summarizers` does not load NumPy and SciPy.
    from summarizers.text.language import language_code
    from summarizers.text.sentences import clean, split_given, split_sentences
    from summarizers.text.source import Source

    spec = parse_spec(system)
    if spec.built_in.is_oracle:
        raise InputError(f"{spec.name} needs references, so it works only within a run.")
    arguments: dict[str, Any] = spec.values
    for name, parameter in spec.built_in.parameters.items():
        if not parameter.model_kind:
            continue
        folder = (models or {}).get(arguments[name])
        if folder is None and arguments[name] != parameter.default:
            raise InputError(f"No folder was given for the model '{arguments[name]}'.")
        arguments[name] = Path(folder) if folder else None
        if folder:
            verify_model(Path(folder))
    code = language_code(language)
    split = [
        split_sentences(document, code)
        if isinstance(document, str)
        else [part for given in map(clean, document) if given for part in split_given(given, code)]
        for document in ([documents] if isinstance(documents, str) else documents)
    ]
    source = Source(split, code, seed)
    return [
        source.sentences[index] for index in spec.built_in.run(source, budget, arguments).indices
    ]
