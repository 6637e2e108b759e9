"""Messages name options by their flags. On a page, each is the label of a control."""

LABELS = {
    "--references": "References, if they lie apart",
    "--language": "Language",
    "--encoding": "Encoding",
    "--sentence-per-line": "A sentence a line",
    "--no-references": "No references",
    "--skip-incomplete": "Skip incomplete topics",
    "--document-column": "Documents are in",
    "--reference-column": "References are in",
    "--id-column": "Ids are in",
    "--list-as": "A list of references holds",
    "--documents-as": "A list of documents holds",
    "--phrase-column": "Key phrases are in",
    "--summary-column": "Summaries are in",
    "--score-column": "Ratings are in",
    "--system": "The system's name",
    "--words": "Budget in words",
    "--rouge": "ROUGE flags",
    "--tokens": "ROUGE tokens",
    "--preset": "Preset",
}
