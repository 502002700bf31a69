// The Draw page's JSON view: the scenario file beside its line numbers. Python reads the text.

/** @import { Frame } from "./frame.js" */
/** @import { SourceData } from "./types.js" */
import { editor } from "./frame.js";
import { html, textButton } from "../shared/svg.js";

const HINT = "The scenario file. Press Ctrl+Enter, or click outside it, to apply your changes.";

export default editor((/** @type {Frame<SourceData>} */ frame) => {
  frame.root.classList.add("source");
  const numbers = html("pre", { "aria-hidden": "true" }, frame.body);
  const area = html("textarea", { "aria-label": "The scenario file", wrap: "off", spellcheck: "false" }, frame.body);
  const fault = html("p", { class: "fault", role: "alert" }, frame.root);
  let touched = false;

  const numberLines = () => {
    const lines = area.value.split("\n").map((_, place) => `${place + 1}\n`);
    const at = (frame.data.line ?? 0) - 1;
    if (at < 0) numbers.textContent = lines.join("");
    else numbers.replaceChildren(lines.slice(0, at).join(""), html("mark", {}, null, lines[at] ?? ""), lines.slice(at + 1).join(""));
    numbers.scrollTop = area.scrollTop;
  };
  const apply = () => {
    if (!touched) return;
    touched = false;
    frame.send({ kind: "ApplyText", text: area.value });
  };
  const discard = textButton(frame.tools, "Discard my text", () => frame.send({ kind: "DiscardText" }));
  frame.tools.prepend(discard);
  // The focus leaves before the click, and must not apply what is about to be discarded.
  discard.addEventListener("pointerdown", () => (touched = false));
  area.addEventListener("input", () => {
    touched = true;
    numberLines();
  });
  area.addEventListener("scroll", () => (numbers.scrollTop = area.scrollTop));
  area.addEventListener("blur", apply);
  area.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && apply());

  return (data) => {
    const text = frame.pending.findLast((edit) => edit.kind === "ApplyText")?.text ?? data.text;
    if (!touched && area.value !== text) area.value = text;
    numberLines();
    const mark = data.fault !== fault.textContent && !touched && numbers.querySelector("mark");
    fault.textContent = data.fault;
    discard.hidden = !data.fault;
    if (mark) area.scrollTop = mark.offsetTop - numbers.offsetTop - area.clientHeight / 2;
    return HINT;
  };
});
