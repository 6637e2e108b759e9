import re

import pytest
from typer.main import get_command

from sumcurve.cli import app
from sumcurve.library.presets import PRESETS
from sumcurve.noise.registry import NOISES
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def commands(group, prefix="sumcurve"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


@pytest.mark.parametrize(("name", "command"), list(commands(get_command(app))))
def test_every_command_and_option_is_documented(name, command):
    manual = read("commands.md") + read("data.md")
    assert f"`{name}" in manual
    for option in (option for parameter in command.params for option in parameter.opts):
        assert not option.startswith("--") or option in manual


def test_every_noise_and_preset_is_documented():
    for name, noise in NOISES.items():
        levels = ", ".join(f"{level:g}" for level in noise.default_levels)
        assert re.search(
            rf"\| `{name}` \|.*\| {levels} \|.* {noise.highest:g} \|", read("noise.md")
        )
    assert all(f"| `{name}` |" in read("commands.md") for name in PRESETS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.is_file(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_python_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", read("commands.md"), re.DOTALL)[1])
    assert "ain" in capsys.readouterr().out
