"""Starts the app, from a clone or an installed wheel and from any working directory."""

import errno
import ipaddress
import os
import socket
import sys
from pathlib import Path

from mpe_core.errors import InputError, quoted

LOOPBACK = "127.0.0.1"
PORT = 8501


def app_path() -> Path:
    """app.py. Streamlit reads the pages and the settings that lie beside it."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def serve(host: str = LOOPBACK, port: int = PORT) -> None:
    """Run the app until it is interrupted. An address that cannot be used raises `InputError`."""
    address = _free_address(host, port)
    # Streamlit is slow to import, and the other commands do without it.
    from mpe_ui.server import internals

    print(welcome(host, port, address), flush=True)
    options = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    if address.is_loopback and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
        # Keeps out a web page that points a name of its own at this computer.
        options += [f"--server.allowedHosts={name}" for name in {host, "localhost", LOOPBACK}]
    if not sys.stdout.isatty():
        options.append("--server.headless=true")
    internals.run_streamlit(str(app_path()), *options)


def local_url(host: str, port: int) -> str:
    """Where this computer's own browser finds a server that listens on `host`."""
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"


def welcome(host: str, port: int, address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> str:
    lines = [f"MPE Lab is at {local_url(host, port)}  (Ctrl+C stops it)"]
    if address.is_unspecified:
        lines.append(
            f"Others use this computer's name or address, as in http://{socket.gethostname()}:{port}"
        )
    if not address.is_loopback:
        lines.append("There is no login: whoever can reach this port can use the app.")
    return "\n".join(lines)


def _free_address(host: str, port: int) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    if not host.strip():
        raise InputError(f"The host is empty. Use {LOOPBACK} for this computer, or 0.0.0.0 for its network.")
    if not 0 < port < 2**16:
        raise InputError(f"A port is a number from 1 to 65535, not {port}.")
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            # Without this, a port that was in use a moment ago looks taken. On Windows it would share one.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
            probe.bind((host, port))
            return ipaddress.ip_address(probe.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is taken, perhaps by an MPE Lab that is already running. "
                f"Choose another, as in: mpe-lab --port {port + 1 if port < 65535 else PORT}"
            ) from None
        raise InputError(f"Cannot listen on {quoted(host)}, port {port}: {error.strerror}.") from None
