"""Pages drawn without a browser, and HTML read as a browser would read it."""

import re
from html import unescape
from html.parser import HTMLParser

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from sumcurve.dashboard.navigation import page_file
from sumcurve.pages.query import Link
from tests.support import ROOT


def open_page(name, **view):
    app = AppTest.from_file(ROOT / "dashboard.py", default_timeout=90)
    # Without one, it would search every installed package for components, for half a second.
    app._bidi_component_manager = BidiComponentManager()
    app.switch_page(str(page_file(name).relative_to(ROOT)))
    app.query_params.update(view)
    return checked(app.run())


def checked(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def follow(app, label):
    """The page that the link with this text leads to."""
    link = Link.parse(unescape(re.search(rf'data-link="([^"]*)"[^>]*>{label}<', html(app))[1]))
    return open_page(link.page, **link.parameters)


def html(app):
    return "\n".join(element.proto.body for element in app.get("html"))


def text(app):
    return plain(html(app))


def plain(html):
    return unescape(re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", "", html))


def control_named(controls, label):
    return next(control for control in controls if control.label == label)


class Parsed(HTMLParser):
    """Its tags, attributes and text, and the text of each element by its tag and by its classes."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self._open, self._elements = [], []
        self.feed(html)

    def texts(self, *names):
        return [self.text[start:end] for own, start, end in self._elements if own & {*names}]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)
        self._open.append(({tag, *(dict(attributes).get("class") or "").split()}, len(self.text)))

    def handle_endtag(self, tag):
        self.text += " " if tag in ("td", "th") else ""
        if self._open:
            self._elements.append((*self._open.pop(), len(self.text)))

    def handle_data(self, data):
        if self.cdata_elem != "style":
            self.text += data
