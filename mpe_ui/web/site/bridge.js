// Streamlit's front end believes that it talks to a server. Its socket, requests and downloads go to the worker
// instead, as ASGI events. docs/static-site.md lists what is replaced.

/** @typedef {{type: string, bytes?: Uint8Array<ArrayBuffer>, body?: Uint8Array<ArrayBuffer>, status?: number, headers?: Uint8Array[][]}} AsgiEvent */

/**
 * @param {Worker} worker
 * @param {URL} base the lab's address
 */
export function standInForServer(worker, base) {
  /** @type {Map<number, (event: AsgiEvent) => void>} */
  const listeners = new Map();
  let calls = 0;
  worker.addEventListener("message", ({ data: { id, event } }) => {
    if (event) listeners.get(id)?.(event);
    else listeners.delete(id);
  });

  /**
   * Calls the ASGI app.
   * @param {object} scope
   * @param {(event: AsgiEvent) => void} hear
   * @returns {(event: AsgiEvent) => void} sends it an event
   */
  function call(scope, hear) {
    const id = calls++;
    listeners.set(id, hear);
    worker.postMessage({ id, scope });
    return (event) => worker.postMessage({ id, event });
  }

  /** The server's path for an address, if it is one that a server would answer. @param {string | URL} address */
  function route(address) {
    const { href } = new URL(address, location.href);
    return href.startsWith(base.href) && href.slice(base.href.length - 1).match(/^\/(_stcore|media)\/[^?]*/)?.[0];
  }

  class Socket extends EventTarget {
    constructor() {
      super();
      this.tell = call({ type: "websocket", path: "/_stcore/stream", headers: [] }, ({ type, bytes }) => {
        if (bytes) this.dispatchEvent(new MessageEvent("message", { data: bytes.buffer }));
        else this.dispatchEvent(type === "websocket.accept" ? new Event("open") : new CloseEvent("close"));
      });
      this.tell({ type: "websocket.connect" });
    }

    /** @param {Uint8Array<ArrayBuffer>} bytes */
    send(bytes) {
      this.tell({ type: "websocket.receive", bytes: bytes.slice() });
    }

    close() {
      this.tell(Object.assign({ type: "websocket.disconnect" }, { code: 1000 }));
    }
  }

  const fetchFromHost = fetch;

  /** @type {typeof fetch} */
  async function fetchFromLab(resource, options) {
    const path = route(resource instanceof Request ? resource.url : resource);
    if (!path) return fetchFromHost(resource, options);
    const request = new Request(resource, options);
    const scope = { type: "http", method: request.method, path, headers: [...request.headers] };
    const content = new Uint8Array(await request.arrayBuffer());
    return new Promise((resolve) => {
      /** @type {ResponseInit} */
      let head;
      call(scope, ({ status, headers = [], body }) => {
        const text = headers.map((pair) => pair.map((bytes) => new TextDecoder().decode(bytes)));
        if (status) head = { status, headers: Object.fromEntries(text) };
        else resolve(new Response(body?.length ? body : null, head));
      })({ type: "http.request", body: content });
    });
  }

  // A download button clicks a link that it has made, and the browser would ask the host for it.
  const { click } = HTMLElement.prototype;
  HTMLAnchorElement.prototype.click = async function () {
    if (this.href && route(this.href)) {
      const response = await fetchFromLab(this.href);
      const [, plain, encoded] = response.headers.get("content-disposition")?.match(/="(.*)"|''(.*)/) ?? [];
      const href = URL.createObjectURL(await response.blob());
      Object.assign(this, { href, download: plain ?? decodeURIComponent(encoded) });
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
    click.call(this);
  };

  Object.assign(window, {
    __streamlit: { BACKEND_BASE_URL: base.href },
    WebSocket: Socket,
    fetch: fetchFromLab,
    // Without it, uploads use fetch.
    XMLHttpRequest: undefined,
  });
}
