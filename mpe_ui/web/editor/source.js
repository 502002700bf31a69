// The Draw page's JSON view: the scenario file beside its line numbers. Python reads the text.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { SourceData } from "./types.js" */
import { textButton } from "./card.js";
import { component, Frame } from "./frame.js";
import { html } from "../shared/svg.js";

const HINT = "The scenario file. Press Ctrl+Enter, or click outside it, to apply your changes.";

/** @param {Mount<SourceData>} mount */
function create({ parentElement, data: first }) {
  const frame = new Frame(parentElement);
  frame.root.classList.add("source");
  const numbers = html("pre", { "aria-hidden": "true" }, frame.body);
  const area = html("textarea", { "aria-label": "The scenario file", wrap: "off", spellcheck: "false" }, frame.body);
  const fault = html("p", { class: "fault", role: "alert" }, frame.root);
  let [data, touched] = [first, false];

  const numberLines = () => {
    const lines = area.value.split("\n").map((_, place) => `${place + 1}\n`);
    const at = (data.line ?? 0) - 1;
    if (at < 0) numbers.textContent = lines.join("");
    else numbers.replaceChildren(lines.slice(0, at).join(""), html("mark", {}, null, lines[at] ?? ""), lines.slice(at + 1).join(""));
    numbers.scrollTop = area.scrollTop;
  };
  const render = () => {
    const sent = frame.pending.findLast((edit) => edit.kind === "ApplyText");
    const text = sent?.text ?? data.text;
    if (!touched && area.value !== text) area.value = text;
    fault.textContent = data.fault;
    discard.hidden = !data.fault;
    numberLines();
    frame.refresh(HINT);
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
  frame.onSend = render;
  return {
    /** @param {SourceData} latest */
    receive(latest) {
      // The fault has a line of its own, which stays.
      frame.receive({ ...latest, notice: latest.fault ? { ...latest.notice, text: "" } : latest.notice });
      const found = latest.fault !== fault.textContent;
      data = latest;
      render();
      const mark = found && !touched && numbers.querySelector("mark");
      if (mark) area.scrollTop = mark.offsetTop - numbers.offsetTop - area.clientHeight / 2;
    },
    destroy: () => frame.destroy(),
  };
}

export default component(create);
