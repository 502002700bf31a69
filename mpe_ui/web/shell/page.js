// What clicks and typing do on every page, in Streamlit's controls and in our components alike.

/** @import { Mount } from "../shared/component_types.js" */
import { keepPlaces } from "./back.js";
import { queue } from "./edit_queue.js";
import { showGlosses } from "./gloss.js";
import { clickedControl, FIELDS, focused } from "../shared/keys.js";
import { connected, DOWNLOAD_BUTTON, LINK_BUTTON, running } from "../shared/streamlit.js";

// A component's own button says with `data-download` that it hands out what the last run of the page made.
const DOWNLOAD = `${DOWNLOAD_BUTTON}, [data-download]`;
const POLL_MS = 40;
const PING_AGAIN_MS = 1000;

/** @type {Mount<{ping: number}>} */
let mount;
let pings = 0;
/** Whether something was typed since the page was last known to be up to date. */
let typed = false;
/** The click that waits for the page. @type {Element | null} */
let held = null;

/** Waits until Python has had all that was typed, and has run the page with it. */
async function upToDate() {
  const first = pings + 1;
  // Streamlit sends the changes of one moment together, and with a ping among them only its fragment would run.
  let due = Date.now() + POLL_MS / 2;
  const answered = () => mount.data.ping >= first && !queue.waiting;
  do {
    if (!answered() && Date.now() > due) {
      due = Date.now() + PING_AGAIN_MS;
      mount.setStateValue("ping", ++pings);
    }
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  } while (connected() && (!answered() || running()));
  // The browser draws what the run's last messages brought.
  await new Promise((resume) => setTimeout(resume, POLL_MS));
}

/** Clicks again once the page is up to date, on the control that then stands in this one's place.
 * @param {HTMLElement} control */
async function clickLater(control) {
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode());
  const all = () => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(`${DOWNLOAD}, ${LINK_BUTTON}`)]);
  const alike = () => all().filter(({ textContent }) => textContent === control.textContent);
  const place = alike().indexOf(control);
  held = control;
  control.ariaBusy = "true";
  await upToDate();
  if (held !== control) return;
  [held, typed, control.ariaBusy] = [null, false, null];
  (control.isConnected ? control : alike()[place])?.click();
}

/** Ends the typing, which makes a field hand on its text. A combo box closes its own list. */
function leaveField() {
  const field = focused();
  if (field?.matches(FIELDS) && field.role !== "combobox") field.blur();
}

/** @param {MouseEvent} event */
function click(event) {
  const control = clickedControl(event);
  if (!event.isTrusted || !control) return;
  // A tap on a phone leaves the focus in the field.
  leaveField();
  // A link waits only after typing, since a browser may refuse to open or copy it long after the click.
  if (connected() && (control.matches(DOWNLOAD) || (control.matches(LINK_BUTTON) && typed))) {
    event.preventDefault();
    event.stopPropagation();
    if (held !== control) clickLater(control);
  }
}

keepPlaces();
showGlosses();
addEventListener("click", click, { capture: true });
addEventListener("input", () => (typed = true), { capture: true });
for (const leaving of ["beforeunload", "pagehide", "popstate"]) addEventListener(leaving, leaveField);

/** @param {Mount<{ping: number}>} next */
export default function (next) {
  mount = next;
}
