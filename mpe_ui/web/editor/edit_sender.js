// The invisible component that carries the queue of edits to Python, from every page.

/** @import { Mount } from "../shared/component_types.js" */
/** @import { Account } from "./edit_queue.js" */
import { onRemoval } from "../shared/component_end.js";
import { outbox } from "./edit_queue.js";

let servedToken = "";

/** @param {Mount<Account>} mount */
export default function carry({ parentElement, data, setStateValue }) {
  const arriving = !outbox.carrier || servedToken !== data.token;
  servedToken = data.token;
  /** @param {unknown} batch */
  const carrier = (batch) => setStateValue("batch", batch);
  outbox.carrier = carrier;
  outbox.acknowledge(data);
  if (arriving) outbox.resend();
  return onRemoval(parentElement, () => {
    if (outbox.carrier === carrier) outbox.carrier = null;
  });
}
