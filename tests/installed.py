"""Checks an installed sumcurve from outside the checkout.

python -m tests.installed wheel|git [EXTRAS]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from importlib.metadata import distributions
from pathlib import Path

from playwright.sync_api import expect

from tests.browser import BROWSERS, chromium, dashboard, new_tab
from tests.support import ROOT

# Python runs this at start-up in every process of the new environment.
OFFLINE = """
import sys

def refuse(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in (None, "127.0.0.1", "::1", "localhost"):
        open({log!r}, "a").write(f"{{host}}\\n")
        raise OSError("no network")

sys.addaudithook(refuse)
"""


def install(kind, extras, folder):
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    # The pip of Python 3.11 refuses "name @ git+file:///path", which has no host.
    package = ROOT.as_uri().replace("file://", "git+file://localhost", 1)
    if kind == "wheel":
        # Built from the source archive, so that a file missing from either is noticed.
        build = [sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        (package,) = folder.glob("dist/*.whl")
        package = package.as_uri()
    wanted = f"sumcurve[{extras}] @ {package}" if extras else package
    started = time.monotonic()
    subprocess.run([folder / "env/bin/pip", "install", "--quiet", wanted], check=True)
    print(f"Installed in {time.monotonic() - started:.0f} seconds.")
    (packages,) = folder.glob("env/lib/*/site-packages")
    print_sizes(packages)
    (packages / "offline.py").write_text(OFFLINE.format(log=str(folder / "network.log")))
    (packages / "offline.pth").write_text("import offline\n")
    return folder / "env/bin/sumcurve"


def print_sizes(packages):
    sizes = Counter()
    for each in distributions(path=[str(packages)]):
        sizes[each.name] = sum(file.locate().stat().st_size for file in each.files) / 1e6
    largest = ", ".join(f"{name} {size:.0f}" for name, size in sizes.most_common(12))
    print(f"It takes {sizes.total():,.0f} MB: {largest}.")


def check(command, extras, folder):
    os.environ["SUMCURVE_HOME"] = str(folder / "home")
    os.environ.pop("PYTHONPATH", None)
    path = next(filter(None, map(shutil.which, BROWSERS)))
    with chromium(path) as browser:
        started = time.monotonic()
        with dashboard(command=[command], cwd=folder) as address:
            tab = new_tab(browser, address)
            expect(tab.get_by_label("Learned coverage, Original").first).to_be_visible()
            print(f"First curves {time.monotonic() - started:.0f} seconds after the command.")
            expect(tab.get_by_role("progressbar")).to_have_count(0, timeout=300_000)
            print(f"Finished after {time.monotonic() - started:.0f} seconds.")
            expect(tab.get_by_text("3,840 answers, each with a summary")).to_be_visible()
    runs = subprocess.check_output([command, "runs"], cwd=folder, text=True)
    assert "Finished, 3,840 of 3,840 summaries " in runs, runs
    everything = ["run", "aclsum", "--preset", "everything", "--topics", "1", "--report", "r.html"]
    result = subprocess.run([command, *everything], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0 and "failed" not in result.stderr, result.stderr
    assert "TF-IDF" not in result.stderr, "the key-phrase models were not installed"
    local = [command, "run", "aclsum", "--system", "hf:model=./absent"]
    refusal = subprocess.run(local, cwd=folder, capture_output=True, text=True).stderr
    assert ("no such folder" if "models" in extras else ".[models]") in refusal, refusal
    assert not (folder / "network.log").exists(), (folder / "network.log").read_text()


if __name__ == "__main__":
    extras = ",".join(sys.argv[2:])
    with tempfile.TemporaryDirectory() as scratch:
        check(install(sys.argv[1], extras, Path(scratch)), extras, Path(scratch))
    print(f"The {sys.argv[1]} install works offline.")
