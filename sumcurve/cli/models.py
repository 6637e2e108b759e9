"""`sumcurve train` and `sumcurve model`"""

from pathlib import Path
from typing import Annotated

import typer

from sumcurve.cli.corpora import (
    DocumentColumn,
    DocumentLists,
    Language,
    ReferenceColumns,
    ReferenceLists,
    References,
)
from sumcurve.cli.terminal import Encoding, Yes, confirm, print_table, progress_bar, say, warn
from sumcurve.home import Home

train_app = typer.Typer(
    help="Train a background, a key-phrase extractor or a noise.", no_args_is_help=True
)
model_app = typer.Typer(help="List, rename and delete trained models.", no_args_is_help=True)


@train_app.command()
def cpsum(
    name: str,
    path: Annotated[str, typer.Argument(help="A file, a folder, or a stored corpus's name.")],
    references: References = None,
    language: Language = None,
    document_column: DocumentColumn = None,
    reference_column: ReferenceColumns = None,
    list_as: ReferenceLists = None,
    documents_as: DocumentLists = None,
    encoding: Encoding = None,
) -> None:
    """Learn a background from document-summary pairs."""
    from sumcurve.corpora.options import ReadOptions
    from sumcurve.library.training import train_background

    columns = tuple(reference_column or ())
    options = ReadOptions(
        references,
        language,
        False,
        document_column,
        columns,
        None,
        encoding,
        list_as=list_as,
        documents_as=documents_as,
    )
    with progress_bar() as progress:
        outcome = train_background(Home.current(), name, path, options, progress)
    if outcome.account:
        say("\n".join(outcome.account.lines()))
    warn(outcome.warnings)
    print(outcome.message)


@train_app.command()
def keyphrases(
    name: str,
    path: str,
    language: Language = None,
    encoding: Encoding = None,
    document_column: DocumentColumn = None,
    phrase_column: Annotated[
        str | None, typer.Option(help="The column of the key phrases.")
    ] = None,
    output: Annotated[Path | None, typer.Option(help="Write the model to this folder.")] = None,
) -> None:
    """Learn a key-phrase extractor from texts and their key phrases."""
    from sumcurve.corpora.options import ReadOptions
    from sumcurve.library.training import train_keyphrases

    phrases = (phrase_column,) if phrase_column else ()
    options = ReadOptions(None, language, False, document_column, phrases, encoding=encoding)
    with progress_bar() as progress:
        outcome = train_keyphrases(Home.current(), name, path, options, progress, output)
    warn(outcome.warnings)
    print(outcome.message)


@train_app.command()
def noise(
    name: str,
    clean: Annotated[str, typer.Argument(help="A file, a folder, or a stored corpus's name.")],
    noisy: Annotated[str, typer.Argument(help="The same texts with real errors, by topic id.")],
    language: Language = None,
    document_column: DocumentColumn = None,
    id_column: Annotated[str | None, typer.Option(help="The column of the ids.")] = None,
    encoding: Encoding = None,
) -> None:
    """Learn a noise from about ten pairs of clean and really noisy text."""
    from sumcurve.corpora.options import ReadOptions
    from sumcurve.library.training import train_noise

    options = ReadOptions(
        language=language, document_column=document_column, id_column=id_column, encoding=encoding
    )
    with progress_bar() as progress:
        outcome = train_noise(Home.current(), name, clean, noisy, options, progress)
    warn(outcome.warnings)
    print(outcome.message)


@model_app.command("list")
def list_() -> None:
    """List the trained models."""
    from sumcurve.systems.trained import list_models

    rows = ([model.name, model.kind, model.description] for model in list_models(Home.current()))
    print_table(["name", "kind", "about"], rows)


@model_app.command()
def rename(name: str, new_name: str) -> None:
    """Rename a trained model."""
    from sumcurve.library.models import rename_model

    rename_model(Home.current(), new_name, name)


@model_app.command()
def delete(name: str, yes: Yes = False) -> None:
    """Delete a trained model. Finished runs keep all that they show."""
    from sumcurve.library.models import delete_model

    confirm(f"Delete the model '{name}'?", yes)
    with (home := Home.current()).open() as db:
        delete_model(home, db, name)
