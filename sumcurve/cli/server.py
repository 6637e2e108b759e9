"""Opening the dashboard."""

import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

import sumcurve
from sumcurve.sharing import READ_ONLY_VARIABLE, allowed_hosts, is_loopback

# As in .streamlit/config.toml, which an installed package lacks.
OPTIONS = {
    "server.showEmailPrompt": "false",
    "server.fileWatcherType": "none",
    "server.maxUploadSize": "1000",
    "browser.gatherUsageStats": "false",
    "client.toolbarMode": "viewer",
    "client.showErrorLinks": "false",
    "runner.magicEnabled": "false",
    "theme.light.primaryColor": "#1F6BB8",
    "theme.dark.primaryColor": "#4596E6",
}
LOOPBACK = "127.0.0.1"

Port = Annotated[
    int | None, typer.Option(min=1, max=65535, help="Where to listen. [default: 8501 or the next]")
]
Address = Annotated[str, typer.Option(help="Any but a loopback address forces --read-only.")]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="Allow no change, and show no path.")]
Hosts = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Also answer, read-only, under this name: a proxy's."),
]
Version = Annotated[bool, typer.Option("--version", help="Print the version.")]


def default(
    context: typer.Context,
    port: Port = None,
    address: Address = LOOPBACK,
    read_only: ReadOnly = False,
    allow_host: Hosts = None,
    version: Version = False,
) -> None:
    if version:
        print(sumcurve.__version__)
        raise typer.Exit
    if context.invoked_subcommand is None:
        dashboard(context, port, address, read_only, allow_host)


def dashboard(
    context: typer.Context,
    port: Port = None,
    address: Address = LOOPBACK,
    read_only: ReadOnly = False,
    allow_host: Hosts = None,
) -> None:
    """Open the dashboard. `sumcurve` alone does the same."""
    before = context.find_root().params
    port = port or before["port"]
    address = before["address"] if address == LOOPBACK else address
    if read_only or before["read_only"]:
        os.environ[READ_ONLY_VARIABLE] = "1"
    if not is_loopback(address):
        print(f"Listening on {address}, so the dashboard is read-only.", file=sys.stderr)
    names = allow_host or before["allow_host"] or ()
    # In this process, so that Ctrl-C and the exit status are the server's on every platform.
    sys.argv = streamlit_command(address, port, names)
    runpy.run_module("streamlit", run_name="__main__")


def streamlit_command(address: str, port: int | None, names: Sequence[str] = ()) -> list[str]:
    # Told no address to show, Streamlit asks a service on the internet for the machine's own.
    shown = "localhost" if address in ("", "0.0.0.0", "::") else address
    options = OPTIONS | {"server.address": address, "browser.serverAddress": shown}
    if port:
        options["server.port"] = str(port)
    script = Path(sumcurve.__file__).parents[1] / "dashboard.py"
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += [f"--server.allowedHosts={name}" for name in allowed_hosts(address, names)]
    return ["streamlit", "run", str(script), *flags]
