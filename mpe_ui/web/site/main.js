// Starts the static lab: Python in a worker, Streamlit's front end, and the loading screen until a page is live.

import { standInForServer } from "./bridge.js";

const files = new URL(".", import.meta.url);
const base = new URL("..", files);
const loading = /** @type {HTMLElement} */ (document.querySelector("#loading"));
const bar = /** @type {HTMLProgressElement} */ (loading.querySelector("progress"));
const status = /** @type {HTMLElement} */ (loading.querySelector("[role=status]"));
const root = /** @type {HTMLElement} */ (document.querySelector("#root"));
const { size, script, sheet } = /** @type {Record<string, string>} */ (loading.dataset);

/** @param {{fetched?: number, doing?: string, failure?: string}} news */
function show({ fetched, doing, failure }) {
  if (bar.hidden) return;
  if (failure) {
    status.textContent = `The lab has stopped: ${failure} Reload the page to start it again. Your saved work is kept.`;
    bar.hidden = root.inert = true;
    if (!loading.isConnected) root.after(loading);
  } else if (fetched !== undefined && fetched < Number(size)) {
    bar.value = fetched / Number(size);
    status.textContent = `Loading Python: ${Math.floor(100 * bar.value)}%`;
  } else if (fetched || doing) {
    bar.removeAttribute("value");
    status.textContent = doing ?? "Starting Python";
  }
}

// Streamlit knows a page as …/compare, where a host of files has …/compare/ or …/compare/index.html.
const address = new URL(location.href);
const page = address.pathname.slice(base.pathname.length).split("/")[0];
address.pathname = base.pathname + (page === "index.html" ? "" : page);
// A relative address would mean something else afterwards.
document.querySelector("link[rel~=icon]")?.setAttribute("href", new URL("icon.svg", files).href);
history.replaceState(history.state, "", address);

show({ fetched: 0 });
root.inert = true;
const worker = new Worker(new URL("worker.js", files), { type: "module" });
worker.addEventListener("message", ({ data }) => show(data));
worker.addEventListener("error", (event) => show({ failure: event.message ?? "A script could not be loaded." }));
standInForServer(worker, base);

// The first run of a session only fetches the stored work. The toolbar comes with the second.
new MutationObserver((_, observer) => {
  if (!root.querySelector(".st-key-toolbar, [data-testid=stException]")) return;
  observer.disconnect();
  loading.remove();
  root.inert = false;
  // The copy for offline use. A browser refuses it in some frames and without https, and the lab works anyway.
  navigator.serviceWorker?.register(new URL("service_worker.js", base)).catch(console.warn);
}).observe(root, { childList: true, subtree: true });

const styles = document.head.appendChild(document.createElement("link"));
Object.assign(styles, { rel: "stylesheet", href: new URL(sheet, files) });
import(new URL(script, files).href).catch((error) => show({ failure: `${error}.` }));
