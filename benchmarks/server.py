"""The app in a process of its own, on a free port of the loopback address. The browser tests use it too."""

import os
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Self

ROOT = Path(__file__).parents[1]
PATIENCE = 120


class Server:
    """Keywords are environment variables. It can be stopped and started again at the same address."""

    def __init__(self, **settings: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._environment = os.environ | settings

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.stop()

    def arguments(self) -> list[str]:
        return ["-c", f"from mpe_ui.server.serve import serve; serve(port={self.port})"]

    def start(self) -> None:
        command = [sys.executable, *self.arguments()]
        self.process = subprocess.Popen(command, cwd=ROOT, env=self._environment, stdout=subprocess.DEVNULL)
        until = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < until:
            # The port is open while the app still loads, so wait for an answer.
            with suppress(OSError), closing(HTTPConnection("127.0.0.1", self.port, PATIENCE)) as connection:
                connection.request("HEAD", "/")
                connection.getresponse()
                return
            time.sleep(0.1)
        self.stop()
        raise RuntimeError("The server did not start.")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


class FileServer(Server):
    """`python -m http.server` on a folder. Its `url` leads to `path` in it."""

    def __init__(self, folder: Path, path: str = "") -> None:
        super().__init__()
        self.folder = folder
        self.url += path

    def arguments(self) -> list[str]:
        # Its log of requests goes where its other output does.
        run = (
            "import runpy, sys; sys.stderr = sys.stdout; runpy.run_module('http.server', run_name='__main__')"
        )
        return ["-c", run, str(self.port), "--bind=127.0.0.1", f"--directory={self.folder}"]
