"""Debian's Firefox and WebKitGTK, which Playwright cannot drive, by the few WebDriver commands that we need.

Each function starts a browser that saves files in `folder`, and yields `send(command, **parameters)`.
"""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

PATIENCE = 120


def until(find, what):
    """What `find` returns, once that is true."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            if found := find():
                return found
        time.sleep(0.2)
    raise TimeoutError(f"Waited in vain for {what}.")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(folder, *command):
    own = {"HOME": str(folder), "LIBGL_ALWAYS_SOFTWARE": "1"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | own, start_new_session=True, **quiet
    ) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(folder):
    """Firefox takes the commands itself, over its Marionette protocol."""
    port = free_port()
    settings = {
        "marionette.port": port,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
    }
    (folder / "profile").mkdir()
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in settings.items()]
    (folder / "profile" / "user.js").write_text("\n".join(lines))
    with (
        running(folder, "firefox-esr", "--headless", "--marionette", "--profile", folder / "profile"),
        until(lambda: socket.create_connection(("127.0.0.1", port), PATIENCE), "Firefox") as connection,
        connection.makefile("rb") as answers,
    ):

        def read():
            return json.loads(answers.read(int(b"".join(iter(lambda: answers.read(1) or b":", b":")))))

        def send(command, **parameters):
            message = json.dumps([0, 0, f"WebDriver:{command}", parameters])
            connection.sendall(f"{len(message)}:{message}".encode())
            _, _, error, result = read()
            assert not error, error
            return (result or {}).get("value")

        read()
        send("NewSession")
        yield send


@contextmanager
def webkit(folder):
    port, session = free_port(), "/session"
    paths = {"Navigate": "/url", "ExecuteScript": "/execute/sync", "PerformActions": "/actions"}
    paths |= {"NewSession": "", "Refresh": "/refresh", "SetWindowRect": "/window/rect"}

    def send(command, **parameters):
        connection = HTTPConnection("127.0.0.1", port, PATIENCE)
        try:
            connection.request("POST", session + paths[command], json.dumps(parameters))
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value
        return value

    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    with running(folder, *screen, "WebKitWebDriver", f"--port={port}"):
        session += "/" + until(lambda: send("NewSession", capabilities={}), "WebKitGTK")["sessionId"]
        yield send
