"""The browser's code: ES modules and style sheets, joined for a component or an exported file.

Streamlit serves a component as one inline module, which cannot import files. `bundle` joins the
modules, each in a scope of its own. It understands these forms, each at the start of a line:

    import { a, b as c } from "./file.js";        import * as file from "../folder/file.js";
    export function / async function / class / const NAME        export default (in the entry only)
"""

import posixpath
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

WEB = Path(__file__).parent
_IMPORT = re.compile(r'^import\s+(?:\*\s+as\s+(\w+)|(\{[^}]*\}))\s+from\s+"(\.[\w./-]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export\s+((?:async\s+)?(?:function\*?|class|const)\s+(\w+))", re.MULTILINE)


@cache
def bundle(entry: str) -> str:
    """One ES module that holds `entry` and all that it imports, and exports what `entry` does."""
    sources: dict[str, str] = {}
    order: TopologicalSorter[str] = TopologicalSorter()
    waiting = [entry]
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name] = (WEB / name).read_text(encoding="utf-8")
            imported = [_resolved(name, match[3]) for match in _IMPORT.finditer(sources[name])]
            order.add(name, *imported)
            waiting += imported
    parts = [_scoped(name, sources[name]) for name in order.static_order() if name != entry]
    return "\n".join(["const modules$ = {};", *parts, _linked(entry, sources[entry])])


@cache
def styles(*names: str) -> str:
    """The named style sheets, joined."""
    return "".join((WEB / name).read_text(encoding="utf-8") + "\n" for name in names)


def _resolved(importer: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(importer, "..", relative))


def _linked(name: str, source: str) -> str:
    def binding(match: re.Match[str]) -> str:
        target = match[1] or re.sub(r"\s+as\s+", ": ", match[2])
        return f'const {target} = modules$["{_resolved(name, match[3])}"];'

    return _IMPORT.sub(binding, source)


def _scoped(name: str, source: str) -> str:
    exported = ", ".join(match[2] for match in _EXPORT.finditer(source))
    body = _EXPORT.sub(r"\1", _linked(name, source))
    if unknown := re.search(r"^(?:import|export)\b.*", body, re.MULTILINE):
        raise ValueError(f"{name}: cannot bundle `{unknown[0]}`")
    return f'modules$["{name}"] = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();'
