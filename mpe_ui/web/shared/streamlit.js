// All the JavaScript that relies on what Streamlit does not document. shell/streamlit.css has the styles.

/** @typedef {HTMLElement & {data: object[], layout: Record<string, any>}} Plot */

// These hand out what the last run of the page made.
export const DOWNLOAD_BUTTON = "[data-testid=stDownloadButton] button";
export const LINK_BUTTON = "[data-testid=stLinkButton] a, [data-testid=stCode] button";

const app = () => /** @type {HTMLElement | null} */ (document.querySelector("[data-testid=stApp]"))?.dataset ?? {};
export const connected = () => app().testConnectionState === "CONNECTED";
/** Whether the page's script is. */
export const running = () => app().testScriptState !== "notRunning";
/** The element in which the page scrolls. */
export const scroller = () => document.querySelector("[data-testid=stMain]");

/** The chart in a container. @param {Element | null} container */
export const plotIn = (container) => /** @type {Plot} */ (container?.querySelector(".js-plotly-plot"));
/** Streamlit leaves it there once a chart is shown.
 * @returns {{toImage: (figure: object, options: object) => Promise<string>}} */
export const plotly = () => /** @type {any} */ (window).Plotly;
