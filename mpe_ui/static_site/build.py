"""Writes the lab as a folder of static files."""

import hashlib
import json
import shutil
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

import mpe_core
from mpe_core.errors import InputError, quoted
from mpe_core.recording.rounds import record
from mpe_ui.frame import first_example
from mpe_ui.graph.files import player_file
from mpe_ui.server.navigation import TITLES
from mpe_ui.server.serve import app_path
from mpe_ui.static_site import parts
from mpe_ui.web import WEB

# Lists what a build put in the folder, which is all that the next build removes.
CONTENTS = ".mpe-lab-site"
# What worker.js fetches before Python can start.
PYTHON_FILES = ("pyodide.asm.wasm", "python_stdlib.zip", "packages.bin", "lab.bin")


def build_site(folder: Path, tell: Callable[[str], None] = print) -> None:
    """Write the whole lab as static files, which work under any address on a host that only serves files.

    Parameters
    ----------
    folder
        New, empty, or written by an earlier build. Files that were added to it since are left alone.
    tell
        Is given a sentence as each long step begins.

    Raises
    ------
    InputError
        If the folder holds something else, or npm, pip or the network is missing. The folder is unchanged.
    """
    try:
        earlier = _earlier_build(folder)
        prepared = parts.prepared(tell)
        tell("Compiling the lab.")
        with TemporaryDirectory() as scratch:
            site = Path(scratch, "site")
            shutil.copytree(prepared / "served", site / "files")
            _add_lab(site / "files", prepared / "pyodide", Path(scratch, "python"))
            shutil.copy(prepared / "favicon.png", site)  # Streamlit asks for it before a page names its own.
            _add_pages(site)
            licences = [_own_licence(), (prepared / "LICENSES.txt").read_text(encoding="utf-8")]
            (site / "LICENSES.txt").write_text("\n\n".join(licences), encoding="utf-8")
            (site / CONTENTS).write_text("\n".join(sorted(path.name for path in site.iterdir())))
            for path in earlier:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            shutil.copytree(site, folder, dirs_exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {quoted(error.filename or folder)}: {error.strerror}.") from None


def _earlier_build(folder: Path) -> list[Path]:
    found = list(folder.iterdir()) if folder.exists() else []
    if found and folder / CONTENTS not in found:
        raise InputError(
            f"{quoted(folder)} holds files that `mpe-lab site` did not write. Name a new or an empty folder."
        )
    return [path for path in found if path.name in (folder / CONTENTS).read_text().splitlines()]


def _add_lab(files: Path, pyodide: Path, python: Path) -> None:
    """The lab's own Python, the scripts that start it, and the player that shows meanwhile."""
    for source in (WEB.parent, *map(Path, mpe_core.__path__)):
        shutil.copytree(source, python / "lab" / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pages", ".streamlit"):
        ignored = shutil.ignore_patterns("__pycache__", "secrets.toml", "credentials.toml")
        shutil.copytree(app_path().parent / name, python / "lab" / name, ignore=ignored)
    shutil.copy(app_path(), python / "lab")
    parts.compile_python(pyodide, python)
    (files / "lab.bin").write_bytes(parts.pack(python))

    for name in ("main.js", "bridge.js", "worker.js"):
        shutil.copy(WEB / "site" / name, files)
    shutil.copy(WEB / "shell" / "icon.svg", files)
    story = first_example()
    player = player_file(story, record(mpe_core.exact(story), numbers=range(1, 9)), form="compact", bare=True)
    (files / "player.html").write_text(player, encoding="utf-8")


def _add_pages(site: Path) -> None:
    """Name the folder of files by its contents, so that no cache can mix two versions, and point at it."""
    page, worker = (
        (WEB / "site" / name).read_text(encoding="utf-8") for name in ("index.html", "service_worker.js")
    )
    digest = hashlib.sha256((page + worker).encode())
    for path in _files_in(site):
        digest.update(path.read_bytes())
    files = (site / "files").rename(site / f"lab-{digest.hexdigest()[:12]}")
    [script], [sheet] = files.glob("static/js/index.*.js"), files.glob("static/css/index.*.css")
    for name in TITLES:
        folder = site if name == "start" else site / name
        folder.mkdir(exist_ok=True)
        text = Template(page).substitute(
            files=("./" if folder == site else "../") + files.name,
            script=script.name,
            sheet=sheet.name,
            size=sum((files / part).stat().st_size for part in PYTHON_FILES),
        )
        (folder / "index.html").write_text(text, encoding="utf-8")
    addresses = [
        "./" + path.relative_to(site).as_posix().removesuffix("index.html") for path in _files_in(site)
    ]
    release = json.dumps({"version": files.name, "files": addresses})
    (site / "service_worker.js").write_text(worker.replace('{ version: "", files: [""] }', release), "utf-8")


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _own_licence() -> str:
    return metadata.distribution("mpe-lab").read_text("licenses/LICENSE") or ""
