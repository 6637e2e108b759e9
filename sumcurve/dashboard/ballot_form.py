"""The pages that a voter's own device shows: plain HTML forms, with no script."""

from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup

from sumcurve.library.voting.ballots import (
    BLIND_CHOICES,
    LABELS,
    MAX_COMMENT_LENGTH,
    MAX_LABEL_LENGTH,
    NO_SUMMARY,
    BlindVote,
    Sheet,
)

# Markup's `format` escapes all that is not Markup already.
_STYLE = Markup(Path(__file__).with_name("ballot.css").read_text(encoding="utf-8"))
_PAGE = Markup("""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Blind vote</title><style>{style}</style></head>
<body><main>{body}</main></body></html>
""")
_QUESTION = Markup("""
<header><h1>Which summary is better?</h1><span>{page} of {pages}</span></header>
<form method="post" action="{root}/{page}">
<input type="hidden" name="voter" value="{voter}">
<div class="texts">
<section><h2>Source</h2><div class="source" tabindex="0">{source}</div></section>{summaries}
</div>
<div class="choices">{choices}</div>
<input type="text" name="comment" value="{comment}" maxlength="{longest}" autocomplete="off"
 placeholder="A comment, if you like" aria-label="Comment">
<footer><button>Vote</button>{back}</footer>
</form>""")
_SUMMARY = Markup("""
<section><h2>Summary {number}</h2><p class="summary" dir="auto">{text}</p>
<details{is_open}><summary>Anything wrong with it?</summary><div class="labels">{labels}</div>
<input type="text" name="own{number}" value="{own}" maxlength="{longest}" autocomplete="off"
 placeholder="Or a label of your own" aria-label="Your own label for summary {number}">
</details></section>""")
_RADIO = Markup(
    '<label><input type="radio" name="{name}" value="{value}"{attributes}> {text}</label>'
)


def question(root: str, number: int, questions: int, voter: str, sheet: Sheet) -> str:
    """`number` counts from 0, and the pages' addresses from 1."""
    back = Markup('<a href="{}/{}">Back</a>').format(root, number) if number else ""
    body = _QUESTION.format(
        root=root,
        page=number + 1,
        pages=questions,
        voter=voter,
        source=Markup().join(Markup('<p dir="auto">{}</p>').format(text) for text in sheet.source),
        summaries=Markup().join(map(_summary, (1, 2), sheet.summaries, sheet.vote.labels)),
        choices=_radios("choice", BLIND_CHOICES, sheet.vote.choice, " required"),
        comment=sheet.vote.comment,
        longest=MAX_COMMENT_LENGTH,
        back=back,
    )
    return _PAGE.format(style=_STYLE, body=body)


def read_vote(fields: Mapping[str, str]) -> BlindVote:
    first, second = (fields.get(f"own{n}", "").strip() or fields.get(f"label{n}", "") for n in "12")
    return BlindVote(fields.get("choice", ""), (first, second), fields.get("comment", ""))


def thanks(root: str, questions: int) -> str:
    link = Markup('<a href="{0}/{1}">{1}</a>')
    links = Markup(" ").join(link.format(root, page) for page in range(1, questions + 1))
    body = Markup(
        "<h1>Thank you</h1><p>Your votes are saved. Until the host closes the ballot, you can "
        'change any of them:</p><p class="pages">{}</p>'
    )
    return _PAGE.format(style=_STYLE, body=body.format(links))


def message(text: str) -> str:
    return _PAGE.format(style=_STYLE, body=Markup('<p role="alert">{}</p>').format(text))


def _summary(number: int, text: str, label: str) -> Markup:
    is_own = label not in LABELS
    options = {"": "nothing"} | {each: each for each in LABELS}
    return _SUMMARY.format(
        number=number,
        text=text or NO_SUMMARY,
        is_open=" open" if label else "",
        labels=_radios(f"label{number}", options, "" if is_own else label),
        own=label if is_own else "",
        longest=MAX_LABEL_LENGTH,
    )


def _radios(name: str, options: Mapping[str, str], chosen: str, attributes: str = "") -> Markup:
    return Markup().join(
        _RADIO.format(
            name=name,
            value=value,
            text=text,
            attributes=f"{attributes} checked" if value == chosen else attributes,
        )
        for value, text in options.items()
    )
