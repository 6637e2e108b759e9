"""Commands on a user's texts that need no run: rouge and summarize."""

import sys
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import typer

from sumcurve.cli.corpora import Language, ReferenceColumns, ReferenceLists, SentencePerLine
from sumcurve.cli.terminal import Encoding, progress_bar, say, silenced, warn
from sumcurve.home import Home
from sumcurve.metrics.rouge.settings import PAPER_FLAGS
from summarizers.text.segmenter import UNSPACED_LANGUAGES, missing_segmenter_warning

app = typer.Typer()


@app.command()
def rouge(
    file: Annotated[
        Path, typer.Argument(help="A table of candidates and references, or a candidate a line.")
    ],
    references: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A reference a line. Repeatable.")
    ] = None,
    flags: Annotated[str, typer.Option(help="ROUGE-1.5.5's flags.")] = PAPER_FLAGS,
    tokens: Annotated[
        str | None,
        typer.Option(help="perl, unicode or words. [default: words for zh, ja and th, or perl]"),
    ] = None,
    language: Annotated[str, typer.Option(help="For all tokens but perl's.")] = "en",
    summary_column: Annotated[str | None, typer.Option(help="The candidates' column.")] = None,
    reference_column: ReferenceColumns = None,
    list_as: ReferenceLists = None,
    encoding: Encoding = None,
) -> None:
    """Score candidates against references, as ROUGE-1.5.5 does."""
    from sumcurve.corpora.rouge_items import RougeOptions, read_rouge_items
    from sumcurve.metrics.metric import RECALL_PRECISION_F1
    from sumcurve.metrics.rouge.scorer import RougeScorer
    from sumcurve.metrics.rouge.settings import parse_flags
    from sumcurve.metrics.rouge.tokens import token_warnings
    from sumcurve.render.spreadsheets import write_csv
    from summarizers.text.language import language_code

    code = language_code(language)
    settings = parse_flags(flags, tokens or ("words" if code in UNSPACED_LANGUAGES else "perl"))
    columns = summary_column, tuple(reference_column or ())
    items, account = read_rouge_items(
        file, RougeOptions(tuple(references or ()), *columns, list_as, encoding)
    )
    scorer = lru_cache(1024)(lambda references: RougeScorer(references, settings, code))
    rows = []
    with progress_bar() as progress:
        for done, item in enumerate(items):
            scores = scorer(tuple(item.references)).score(item.candidate)
            for name, score in scores.items():
                rows.append([item.id, name, *(f"{value:.5f}" for value in score)])
            progress("Scoring", done, len(items))
    say("\n".join(account.lines()))
    warn(account.warnings)
    warn(token_warnings(settings.tokens, [code], [item.candidate for item in items]))
    write_csv(sys.stdout, ["id", "metric", *RECALL_PRECISION_F1], rows)


@app.command()
def summarize(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="One document each.")],
    system: Annotated[
        str, typer.Option(metavar="SPEC", help="Any system but the oracle.")
    ] = "learned-coverage:readable=true",
    words: Annotated[int | None, typer.Option(help="The budget. [default: 100]")] = None,
    sentences: Annotated[int | None, typer.Option(help="A budget in sentences.")] = None,
    language: Language = None,
    sentence_per_line: SentencePerLine = False,
    encoding: Encoding = None,
) -> None:
    """Summarize documents, a sentence a line."""
    from sumcurve.corpora.options import ReadOptions
    from sumcurve.corpora.reading import read_documents
    from sumcurve.library.single import summarize_documents
    from summarizers.budget import Budget
    from summarizers.text.language import language_code

    budget = Budget(
        words=100 if words is None and sentences is None else words, sentences=sentences
    )
    options = ReadOptions(language=language, sentence_per_line=sentence_per_line, encoding=encoding)
    documents, warnings = read_documents(files, options)
    with silenced():
        chosen, remarks = summarize_documents(
            Home.current(), documents, system, budget, language or "en"
        )
    unsegmented = missing_segmenter_warning(language_code(language or "en"))
    warn(filter(None, [*warnings, unsegmented, *remarks]))
    print(*chosen, sep="\n")
