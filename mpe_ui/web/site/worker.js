// Runs Python beside the page, and passes ASGI events between bridge.js and static_site/pyodide/bridge.py.

const fetchQuietly = fetch;
let fetched = 0;

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  postMessage({ failure: `${String(error).trim().split("\n").at(-1)?.replace(/\.$/, "")}.` });
}

// Pyodide fetches its own files, reports no progress, and waits for ever if one is unusable.
self.fetch = async (address, options) => {
  const name = String(address).split("/").at(-1) ?? "";
  const response = await fetchQuietly(address, options).catch(Response.error);
  if (!response.ok) fail(`${name} could not be loaded`);
  else if (name.endsWith(".wasm") && response.headers.get("content-type") !== "application/wasm") {
    fail("its host must serve .wasm files as application/wasm");
  }
  const count = new WritableStream({ write: (chunk) => postMessage({ fetched: (fetched += chunk.length) }) });
  if (!name.endsWith(".json")) response.clone().body?.pipeTo(count).catch(fail);
  return response;
};

/**
 * The files in an archive from `pack` in static_site/parts.py.
 * @param {string} name
 * @returns {Promise<[string, Uint8Array][]>}
 */
async function unpack(name) {
  const { body } = await fetch(name);
  const bytes = new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return index.map(([path, size]) => [`/${path}`, bytes.subarray(end, (end += size))]);
}

async function startPython() {
  const archives = Promise.all(["packages.bin", "lab.bin"].map(unpack));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["./pyodide.js", "./pyodide.asm.js"].map((name) => import(name)),
  );
  const env = {
    // In a frame, Streamlit would take the course page's address for the lab's.
    MPE_LAB_PUBLIC_URL: new URL("..", location.href).href,
    // A second script cannot start beside the first.
    STREAMLIT_RUNNER_FAST_RERUNS: "false",
    // These guard a server. Only this page can reach the worker.
    STREAMLIT_SERVER_ENABLE_XSRF_PROTECTION: "false",
    STREAMLIT_SERVER_ENABLE_CORS: "false",
  };
  const python = await loadPyodide({ indexURL: new URL(".", location.href).href, createPyodideModule, env });
  python._api.on_fatal = fail; // Pyodide has no public way to hear of a crash.
  const files = (await archives).flat();
  new Set(files.map(([path]) => path.replace(/\/[^/]*$/, ""))).forEach((folder) => python.FS.mkdirTree(folder));
  for (const [path, content] of files) python.FS.writeFile(path, content, { canOwn: true });
  postMessage({ doing: "Starting the lab" });
  python.runPython("import sys; sys.path.insert(0, '/lab')");
  const { call } = python.pyimport("mpe_ui.static_site.pyodide.bridge");
  postMessage({ doing: "Opening the page" });
  return call.copy();
}

const started = startPython();
started.catch(fail);

/** What the page has sent to each call, and Python has yet to take. @type {Map<number, WritableStreamDefaultWriter>} */
const inboxes = new Map();

onmessage = async ({ data: { id, scope, event } }) => {
  if (event) return inboxes.get(id)?.write(event);
  const { readable, writable } = new TransformStream();
  const reader = readable.getReader();
  inboxes.set(id, writable.getWriter());
  const receive = async () => (await reader.read()).value;
  await (await started)(scope, receive, (/** @type {object} */ event) => postMessage({ id, event }));
  inboxes.delete(id);
  postMessage({ id });
};
