// node compile.mjs PYODIDE FOLDER ARGUMENTS…
// Runs `python -m compileall ARGUMENTS…` on FOLDER, seen as /files, with the Python that will load the result.

import { pathToFileURL } from "node:url";

const [runtime, root, ...options] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`).href);
const python = await loadPyodide({
  args: ["-", "-q", "-s", "/files", "-p", "/", ...options, "/files"],
  // Columns for tracebacks would take a quarter of the download.
  env: { PYTHONNODEBUGRANGES: "1" },
});
python.mountNodeFS("/files", root);
process.exit(python.runPython("import compileall; compileall.main()") ? 0 : 1);
