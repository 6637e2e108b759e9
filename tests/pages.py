"""Pages drawn without a browser."""

import re
from html import unescape

from streamlit.testing.v1 import AppTest

from sumcurve.dashboard.navigation import page_file
from tests.support import ROOT


def open_page(name, **view):
    app = AppTest.from_file(ROOT / "dashboard.py", default_timeout=90)
    app.switch_page(str(page_file(name).relative_to(ROOT)))
    app.query_params.update(view)
    return checked(app.run())


def checked(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def text(app):
    return plain("\n".join(element.proto.body for element in app.get("html")))


def plain(html):
    return unescape(re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", "", html))


def control_named(controls, label):
    return next(control for control in controls if control.label == label)
