// The list of recent scenarios. The server sees one only when the user opens it.

import * as storage from "./storage.js";
import { html } from "../shared/svg.js";

/** @typedef {import("../shared/component_types.js").Mount<{digest: string}>} Mount */

const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {Mount} mount
 * @param {HTMLElement} list
 * @param {import("./storage.js").Card[]} copies
 */
function addRow(mount, list, copies) {
  const [card] = copies;
  const title = card.title || "Untitled";
  const row = html("li", {}, list);
  const open = html("button", {}, row);
  html("strong", {}, open, title);
  html("small", {}, open, `${card.summary} · ${WHEN.format(card.saved)}`);
  open.onclick = async () => mount.setTriggerValue("chosen", await storage.recordOf(card));
  const remove = html("button", {}, row, "×");
  remove.ariaLabel = remove.title = `Remove ${title}`;
  remove.onclick = async () => {
    if ((card.example && !card.edits?.length) || confirm(`Remove “${title}” from this browser? This cannot be undone.`)) {
      await Promise.all(copies.map(storage.remove));
      row.remove();
    }
  };
}

/** @param {Mount} mount */
async function draw(mount) {
  const list = html("ul", { "aria-label": "Recent scenarios" });
  try {
    const others = (await storage.allCards()).filter((card) => card.digest !== mount.data.digest || card.edits?.length);
    for (const copies of storage.grouped(others)) addRow(mount, list, copies);
    if (!others.length) html("li", {}, list, "Nothing yet. What you draw or open will be listed here.");
  } catch {
    html("li", {}, list, "This browser does not let MPE Lab keep scenarios.");
  }
  mount.parentElement.querySelector("ul")?.remove();
  mount.parentElement.append(list);
}

/** @param {Mount} mount */
export default function (mount) {
  draw(mount);
}
