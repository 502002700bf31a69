// Keeps a whole copy of the static lab for use offline. The build fills in the first line.
const release = { version: "", files: [""] };

const worker = /** @type {any} */ (self);
// Several labs can share a host.
const prefix = `${worker.registration.scope} `;
// A network that takes longer than this counts as absent.
const PATIENCE_MS = 4000;

const ownCaches = async () => (await caches.keys()).filter((name) => name.startsWith(prefix));

/** Stores every file or none. A page is never taken from the browser's cache, where it may be of another version. */
async function store() {
  const requests = release.files.map((file) => new Request(file, { cache: file.endsWith("/") ? "reload" : "default" }));
  await (await caches.open(prefix + release.version)).addAll(requests);
}

/** Runs once no tab uses the version before. The copies are listed oldest first. */
async function dropOlder() {
  const names = await ownCaches();
  await Promise.all(names.slice(0, names.indexOf(prefix + release.version)).map((name) => caches.delete(name)));
}

/**
 * A page comes from the host if possible, since it names the version. Otherwise it comes from the newest copy.
 * @param {Request} request
 */
async function page(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh.catch(() => {}), late]);
  if (response && response.status < 500) return response;
  const address = new URL(request.url);
  const path = address.pathname.replace(/\/(index\.html)?$|$/, "/");
  for (const cacheName of (await ownCaches()).reverse()) {
    const copy = await caches.match(path, { cacheName });
    if (copy && path === address.pathname) return copy;
    if (copy) return Response.redirect(path + address.search);
  }
  return fresh;
}

/** The files that a page loads have their version in their address. @param {Request} request */
const file = async (request) => (await caches.match(request, { ignoreVary: true })) ?? fetch(request);

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(store());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOlder().then(() => worker.clients.claim()));
worker.onfetch = (/** @type {{request: Request, respondWith: Function}} */ event) => {
  const { mode, url } = event.request;
  const isPage = mode === "navigate" && !url.endsWith("/player.html");
  event.respondWith((isPage ? page : file)(event.request));
};
