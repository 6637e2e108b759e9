"""Whatever a block's text holds, each renderer keeps it as text."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sumcurve.pages import blocks as b
from sumcurve.pages.query import Link
from sumcurve.pages.stored import from_json, to_json
from sumcurve.render.html import HtmlWriter
from sumcurve.render.text import as_markdown, as_text
from summarizers.errors import InputError
from tests.pages import Parsed

PIECES = [
    *"`\\*_[]()<>|&~$#+-=!.@é ", "@name", "@org/team", "#12", "GH-3", "a/b#4", "12.", "&#64;x",
    "<b>", "</td>", "https://example.org/a/b/issues/1", "word",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)
# What GitHub links or notifies, outside code.
LINKED = re.compile(r"(?<!\w)@\w|#\d|\bGH-\d|https?://", re.ASCII)


def everywhere(text):
    table = b.Table([text], [[b.Cell(text, hover=text)]], text, text)
    card = b.Card(text, [b.Passage(text), b.Caption(b.Span(text, b.Tone.STRONG, text))])
    plain = [b.Heading(text), b.Sentence(text), b.Paragraph(text), b.Notice(text)]
    return [*plain, table, b.Details(text, [card])]


@settings(max_examples=200)
@given(TEXTS)
@example("ask.@name#12")
def test_in_markdown_nothing_is_formatting_a_mention_or_a_reference(text):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    page, harmless = (html(as_markdown(everywhere(each))) for each in (text, "word"))
    assert Parsed(page).tags - {"code"} == Parsed(harmless).tags
    assert Parsed(page).text.split() == Parsed(harmless).text.replace("word", text).split()
    assert not LINKED.search(Parsed(re.sub("<code>.*?</code>", "x", page)).text)


@given(TEXTS)
def test_in_html_nothing_is_a_tag(text):
    page, harmless = (Parsed(HtmlWriter().blocks(everywhere(each))) for each in (text, "word"))
    assert (page.tags, page.attributes) == (harmless.tags, harmless.attributes)
    assert page.text == harmless.text.replace("word", text)


def test_a_terminal_gets_no_control_codes():
    written = as_text([*everywhere("\x1b[2Jred\x9b"), b.Code("\x1b[2J")])
    assert "red" in written and not {"\x1b", "\x9b"} & set(written)


@given(st.dictionaries(st.sampled_from(["side", "where"]), st.lists(TEXTS, min_size=1)))
def test_an_address_leads_back_to_its_link(parameters):
    for page in ("overview", "topic"):
        assert Link.parse(Link(page, parameters).address) == Link(page, parameters)


def test_stored_blocks_come_back_the_same():
    shown = [
        *everywhere("<b>"),
        b.Diff("a", "b"),
        b.Table(["x"], [[b.Cell("1", 1.0, b.Mark.BEST)]]),
    ]
    assert HtmlWriter().blocks(from_json(to_json(shown))) == HtmlWriter().blocks(shown)


@pytest.mark.parametrize(
    "stored",
    [
        "{",
        '[{"type": "Sentence"}]',
        '[{"type": "Notice", "text": "a", "kind": "\\"><b>"}]',
        '[{"type": "Chart", "spec": {}, "name": "a"}]',
        "[" * 100_000,
    ],
    ids=["no JSON", "no text", "a wrong kind", "a chart", "too deep"],
)
def test_damaged_blocks_are_refused(stored):
    with pytest.raises(InputError, match="damaged"):
        from_json(stored)
