"""Opening the dashboard."""

import os
import runpy
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

import sumcurve
from sumcurve.errors import MENDABLE
from sumcurve.home import Home
from sumcurve.sharing import READ_ONLY_VARIABLE, host_name, is_loopback, is_read_only
from summarizers.errors import InputError

# As in .streamlit/config.toml, which an installed package lacks.
OPTIONS = {
    # A user's global Streamlit config must not open the dashboard to other sites.
    "global.developmentMode": "false",
    "server.enableCORS": "true",
    "server.enableXsrfProtection": "true",
    "server.enableStaticServing": "false",
    "server.enableAgentApi": "false",
    "server.scriptHealthCheckEnabled": "false",
    "client.allowedOrigins": "http://localhost",
    "server.showEmailPrompt": "false",
    "server.fileWatcherType": "none",
    "server.maxUploadSize": "1000",
    "browser.gatherUsageStats": "false",
    "client.toolbarMode": "viewer",
    "client.showErrorLinks": "false",
    "runner.magicEnabled": "false",
    # It would go through every imported module after each click.
    "runner.postScriptGC": "false",
    "theme.light.primaryColor": "#1F6BB8",
    "theme.dark.primaryColor": "#4596E6",
}
LOOPBACK = "127.0.0.1"
# A flag cannot give an empty list, and with no flag a global config's list would hold.
_NOBODY = "nobody.invalid"

Port = Annotated[
    int | None, typer.Option(min=1, max=65535, help="Where to listen. [default: 8501 or the next]")
]
Address = Annotated[str, typer.Option(help="Any but a loopback address forces --read-only.")]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="Allow no change, and show no path.")]
Hosts = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME", help="Also answer under this name, a proxy's. It forces --read-only."
    ),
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
    names = allow_host or before["allow_host"] or ()
    # Through a proxy that rewrites Host, anyone can pass for a visitor on this machine.
    if read_only or before["read_only"] or names:
        os.environ[READ_ONLY_VARIABLE] = "1"
    if names or not is_loopback(address):
        print("Other machines can reach this dashboard, so it is read-only.", file=sys.stderr)
    sys.argv = streamlit_command(address, port, names)
    if not is_read_only(address):
        _start_first_run()
    _keep_streamlit_offline()
    # In this process, so that Ctrl-C and the exit status are the server's on every platform.
    runpy.run_module("streamlit", run_name="__main__")


def streamlit_command(address: str, port: int | None, names: Sequence[str] = ()) -> list[str]:
    if not all(hosts := [host_name(name) for name in names]):
        raise InputError("Give --allow-host a host's name, such as review.example.com.")
    # Told no address to show, Streamlit asks a service on the internet for the machine's own.
    shown = "localhost" if address in ("", "0.0.0.0", "::") else address
    options = OPTIONS | {"server.address": address, "browser.serverAddress": shown}
    if port:
        options["server.port"] = str(port)
    # On loopback, no other site's name gets an answer.
    own = ["localhost", "127.0.0.1", "::1", address] if hosts or is_loopback(address) else ["*"]
    flags = [
        *(f"--{name}={value}" for name, value in options.items()),
        *(f"--server.allowedHosts={name}" for name in dict.fromkeys([*own, *hosts]) if name),
        # Behind a proxy, a page's origin need not be the Host that the server sees.
        *(f"--server.corsAllowedOrigins=https://{name}" for name in hosts or [_NOBODY]),
    ]
    script = Path(sumcurve.__file__).parents[1] / "dashboard.py"
    return ["streamlit", "run", str(script), *flags]


def _start_first_run() -> None:
    """In a new home, it works while the server and the browser start."""
    from sumcurve.library.runs import start_first_run

    # The first page meets the same fault, and shows it.
    with suppress(*MENDABLE), (home := Home.current()).open() as db:
        start_first_run(home, db)


def _keep_streamlit_offline() -> None:
    """To judge a foreign origin, it would ask the internet for this machine's addresses."""
    addresses: Any = import_module("streamlit.net_util")
    addresses.get_external_ip = addresses.get_internal_ip = lambda: None
