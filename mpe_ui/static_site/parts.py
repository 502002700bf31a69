"""The parts of the site that others made: Pyodide, Python packages and Streamlit's front end.

They are fetched by pip and npm as these are configured, checked against their hashes, cut down to what the
lab can use, and compiled. That takes a few minutes, so the result is kept for the next build.
"""

import base64
import gzip
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from contextlib import suppress
from email import message_from_bytes
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from mpe_core.errors import InputError

HERE = Path(__file__).parent
PYODIDE = "314.0.8"
PYODIDE_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
PLATFORM = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:")
PACKAGES = "lib/python3.14/site-packages"
# What the lab never loads: files of the wheels and the standard library, and elements of the front end.
UNUSED_FILES = re.compile(
    r""" (^|/) (tests|testing|include|f2py|\.agents|labextension|[^/]+\.data) /
    | (\.(pyi|pxd|a|c|h|proto) | /RECORD | _tests\.cpython.*) $
    | ^(_pyrepl|unittest|xmlrpc|wsgiref)/ | ^(pdb|doctest|mailbox|imaplib|smtplib|_pydecimal|_pydatetime)\.py
    | ^gymnasium/envs/ (box2d|mujoco|phys2d|.*/(assets|img|font)) /
    | ^narwhals/_(arrow|dask|duckdb|ibis|pandas_like|polars|spark_like)/
    | ^plotly/ (express|figure_factory|matplotlylib|package_data/(?!templates/))
    | ^plotly/graph_objs/ (layout/)? (\w*(3d|geo|map|mapbox|polar|polargl|smith|ternary)(?<!heatmap)
        |choropleth|cone|funnel\w*|isosurface|par\w+|scene|splom|streamtube|sunburst|surface|volume) /
    | ^streamlit/static/static/media/ (SourceSerif|flake|balloon)
    """,
    re.VERBOSE,
)
UNUSED_ELEMENTS = ("ArrowVegaLite", "DataFrame", "DeckGl", "ECharts", "GraphViz", "Mermaid", "embed")


def prepared(tell: Callable[[str], None]) -> Path:
    """The folder of the parts. Its `served` goes into the site, and its `pyodide` compiles the lab."""
    recipe = b"".join((HERE / name).read_bytes() for name in ("parts.py", "pins.txt", "pyodide/compile.mjs"))
    folder = Path.home() / ".cache" / "mpe-lab" / hashlib.sha256(recipe).hexdigest()[:16]
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            tell("Fetching Pyodide and the Python packages.")
            work = Path(scratch)
            _fetch(work)
            tell(f"Compiling them, which takes a minute or two. They are kept in {folder}.")
            _prepare(work)
            with suppress(OSError):  # Another build may have got there first.
                (work / "parts").rename(folder)
    return folder


def compile_python(pyodide: Path, folder: Path, *options: str) -> None:
    """Compile the modules in `folder`, which the browser will see as its root."""
    script = HERE / "pyodide" / "compile.mjs"
    command = [_program("node"), script, pyodide, folder, "--invalidation-mode=unchecked-hash", *options]
    _run("Node.js could not compile the Python files. It must be version 20 or later.", *command)


def pack(folder: Path) -> bytes:
    """The files for worker.js: in gzip, a line that lists their paths and sizes, and then their contents."""
    files = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }
    index = json.dumps([(name, len(content)) for name, content in files.items()])
    return gzip.compress(b"".join([index.encode(), b"\n", *files.values()]), mtime=0)


def _fetch(work: Path) -> None:
    npm = [_program("npm"), "pack", f"pyodide@{PYODIDE}", "--fetch-retries=0", "--pack-destination", work]
    _run("npm could not fetch Pyodide. The first build needs a network.", *npm)
    archive = work / f"pyodide-{PYODIDE}.tgz"
    if hashlib.sha512(archive.read_bytes()).digest() != base64.b64decode(PYODIDE_SHA512):
        raise InputError(f"The file that npm gave for Pyodide {PYODIDE} does not have its pinned hash.")
    with tarfile.open(archive) as files:
        files.extractall(work, filter="data")
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--require-hashes", *PLATFORM]
    failure = "pip could not fetch the pinned Python packages. The first build needs pip and a network."
    _run(failure, *pip, "--requirement", HERE / "pins.txt", "--dest", work)


def _prepare(work: Path) -> None:
    served, python = work / "parts" / "served", work / "python"
    served.mkdir(parents=True)
    pyodide = (work / "package").rename(work / "parts" / "pyodide")
    # Some hosts do not know that .mjs is JavaScript.
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"):
        shutil.copy(pyodide / name, served / name.replace(".mjs", ".js"))

    packages, standard = python / PACKAGES, python / "lib" / "python314.zip"
    for wheel in work.glob("*.whl"):
        _extract(wheel, packages)
    (served.parent / "LICENSES.txt").write_text(_licences(packages), encoding="utf-8")
    _move_front_end(packages / "streamlit" / "static", served)

    _extract(pyodide / "python_stdlib.zip", standard)
    compile_python(pyodide, python, "-b", "-o2")
    # anyio reads the source of its __init__ files.
    for source in set(python.rglob("*.py")) - set(packages.glob("anyio/**/__init__.py")):
        source.unlink()
    shutil.make_archive(str(served / "python_stdlib"), "zip", standard)
    shutil.rmtree(standard)
    (served / "packages.bin").write_bytes(pack(python))


def _extract(archive: Path, folder: Path) -> None:
    with ZipFile(archive) as files:
        files.extractall(folder, [name for name in files.namelist() if not UNUSED_FILES.search(name)])


def _move_front_end(source: Path, served: Path) -> None:
    """Of its scripts, only those stay that the first can import by way of elements that the lab uses."""
    scripts = (source / "static").rename(served / "static") / "js"
    needed, waiting = set(), [path.name for path in scripts.glob("index.*.js")]
    while waiting:
        name = waiting.pop()
        if name not in needed and not name.startswith(UNUSED_ELEMENTS):
            needed.add(name)
            code = (scripts / name).read_text(encoding="utf-8")
            waiting += re.findall(r"""(?:from|import)\(?["`]\./([\w.-]+\.js)["`]""", code)
    for script in scripts.iterdir():
        if script.name not in needed:
            script.unlink()
    (source / "favicon.png").rename(served.parent / "favicon.png")
    shutil.rmtree(source)


def _licences(packages: Path) -> str:
    sections = [(HERE / "licenses.txt").read_text(encoding="utf-8").format(pyodide=PYODIDE)]
    for info in sorted(packages.glob("*.dist-info")):
        about = message_from_bytes((info / "METADATA").read_bytes())
        licence = about["License-Expression"] or about["License"] or "see below"
        sections.append(f"{'=' * 80}\n{about['Name']} {about['Version']}: {licence}")
        texts = {*info.glob("LICENSE*"), *info.glob("licenses/**/*")}
        sections += [path.read_text(encoding="utf-8") for path in sorted(texts) if path.is_file()]
    return "\n\n".join(sections)


def _program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise InputError(f"Building the site needs {name}, which is not installed. It comes with Node.js.")
    return path


def _run(failure: str, *command: object) -> None:
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        raise InputError("\n".join([f"{failure} It said:", *(done.stdout + done.stderr).splitlines()[-8:]]))
