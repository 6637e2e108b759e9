"""`sumcurve corpus`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sumcurve.cli.terminal import Encoding, Yes, confirm, print_table, progress_bar, say, warn
from sumcurve.corpora.options import DocumentsAs, ListAs, ReadOptions
from sumcurve.home import Home

app = typer.Typer(help="Add, list, download, rename and delete corpora.", no_args_is_help=True)

Language = Annotated[
    str | None, typer.Option(help="The language, unless the files say. [default: en]")
]
References = Annotated[Path | None, typer.Option(help="The references, if they lie apart.")]
SentencePerLine = Annotated[bool, typer.Option("--sentence-per-line", help="A line is a sentence.")]
DocumentColumn = Annotated[str | None, typer.Option(help="The column of the documents.")]
ReferenceColumns = Annotated[list[str] | None, typer.Option(help="A column of references.")]
Rows = Annotated[
    str | None, typer.Option(metavar="PATH", help="The list of rows within a JSON file.")
]
ReferenceLists = Annotated[
    ListAs | None,
    typer.Option(case_sensitive=False, help="What a list in the references' column holds."),
]
DocumentLists = Annotated[
    DocumentsAs | None,
    typer.Option(case_sensitive=False, help="What a list in the documents' column holds."),
]


@app.command()
def add(
    name: str,
    path: Path,
    references: References = None,
    language: Language = None,
    sentence_per_line: SentencePerLine = False,
    document_column: DocumentColumn = None,
    reference_column: ReferenceColumns = None,
    id_column: Annotated[
        str | None, typer.Option(help="The column of the topics' ids; '' numbers the rows.")
    ] = None,
    facts_column: Annotated[
        str | None, typer.Option(help="The column of what a summary must mention; '' for none.")
    ] = None,
    rows: Rows = None,
    list_as: ReferenceLists = None,
    documents_as: DocumentLists = None,
    no_references: Annotated[
        bool, typer.Option("--no-references", help="Read the documents alone.")
    ] = False,
    skip_incomplete: Annotated[
        bool, typer.Option("--skip-incomplete", help="Leave out topics that lack a part.")
    ] = False,
    encoding: Encoding = None,
    words: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=1_000_000,
            help="Its budget, in words. [default: the references' usual length, or 100]",
        ),
    ] = None,
    preview: Annotated[bool, typer.Option("--preview", help="Show it; save nothing.")] = False,
) -> None:
    """Read a file, a folder or an archive as a corpus."""
    from sumcurve.corpora.reading import read_corpus
    from sumcurve.library.corpora import (
        DEFAULT_WORDS,
        budget_warning,
        check_new_name,
        corpus_names,
        is_stored_as,
        save_corpus,
        usual_length,
    )

    options = ReadOptions(
        references=references,
        language=language,
        sentence_per_line=sentence_per_line,
        document_column=document_column,
        reference_columns=tuple(reference_column or ()),
        id_column=id_column,
        encoding=encoding,
        no_references=no_references,
        skip_incomplete=skip_incomplete,
        list_as=list_as,
        documents_as=documents_as,
        facts_column=facts_column,
        rows=rows,
    )
    with Home.current().open() as db:
        if name not in corpus_names(db):
            name = check_new_name(db, name)
        with progress_bar() as progress:
            reading = read_corpus(path, options, lambda n: progress("Reading topics", n, None))
        # A CI job that keeps its home, so as not to pay twice, adds its corpus every time.
        if is_stored_as(db, name, reading.topics, words):
            print(f"{name} is stored already, with the same topics and budget.")
            return
        check_new_name(db, name)
        say("\n".join(reading.account.lines()))
        usual = usual_length(reading.topics)
        if not words:
            words = usual or DEFAULT_WORDS
            reason = ", the usual length of the references" if usual else ""
            say(f"  Budget: {words:,} words{reason}. --words sets another.")
        warn(filter(None, [*reading.warnings, budget_warning(words, usual)]))
        if preview:
            lines = (
                [t.id, len(t.documents), len(t.sentences), len(t.references), t.sentences[0][:60]]
                for t in reading.topics
            )
            print_table(["topic", "documents", "sentences", "references", "begins"], lines)
            return
        corpus = save_corpus(db, name, reading.topics, words)
    print(
        f"Added {name} ({reading.account.format}): {corpus.topics:,} topics, {corpus.documents:,} "
        f"documents, {corpus.sentences:,} sentences, {corpus.references:,} references."
    )


@app.command("list")
def list_() -> None:
    """List the corpora."""
    from sumcurve.library.corpora import all_corpora

    with Home.current().open() as db:
        rows = [
            [
                c.name,
                c.topics,
                c.documents,
                c.sentences,
                c.references,
                ",".join(c.languages),
                c.words,
            ]
            for c in all_corpora(db)
        ]
    print_table(
        ["name", "topics", "documents", "sentences", "references", "language", "words"], rows
    )


@app.command()
def download(
    name: Annotated[str, typer.Argument(help="cnn-dailymail-train or cnn-dailymail-test.")],
    yes: Yes = False,
) -> None:
    """Fetch CNN/DailyMail: the training split as a background, the test split as a corpus."""
    from sumcurve.corpora.download import DOWNLOADS
    from sumcurve.library.training import install_download
    from summarizers.errors import unknown

    if name not in DOWNLOADS:
        raise unknown("download", name, DOWNLOADS)
    chosen = DOWNLOADS[name]
    say(f"{chosen.description}; {chosen.size}.\n{chosen.terms}\nCredit: {chosen.credit}.")
    warn([chosen.caution] if chosen.caution else [])
    confirm("Download it?", yes or not sys.stdin.isatty())
    with progress_bar() as progress:
        outcome = install_download(Home.current(), chosen, progress)
    warn(outcome.warnings)
    print(outcome.message)


@app.command()
def rename(name: str, new_name: str) -> None:
    """Rename a corpus."""
    from sumcurve.library.corpora import rename_corpus

    rename_corpus(Home.current(), new_name, name)


@app.command()
def delete(name: str, yes: Yes = False) -> None:
    """Delete a corpus. Runs that used it keep all that they show."""
    from sumcurve.library.corpora import delete_corpus, require_corpus

    with Home.current().open() as db:
        require_corpus(db, name)
        confirm(f"Delete the corpus '{name}'?", yes)
        delete_corpus(Home.current(), db, name)
