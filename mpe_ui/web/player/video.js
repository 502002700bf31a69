// A round as a video. The browser's recorder works in real time, so the round plays once while it is filmed.

/** @import { Graph } from "../graph/graph.js" */
/** @import { Lane } from "./lane.js" */
import { FILE_FONT, framed, imageOf } from "../shared/export.js";
import { flattened, pictureOf } from "../graph/export.js";
import { svg } from "../shared/svg.js";

// Slide programs play H.264. A browser that cannot write it writes WebM.
const TYPES = ["video/mp4;codecs=avc1", "video/webm"];
const WIDTH = 1600;
const FRAME_MS = 1000 / 30;

/**
 * Film the lanes as they are on screen, on white, for as long as `going` holds.
 * @param {Element} board @param {Lane[]} lanes @param {() => string} sentence Empty for none.
 * @param {() => boolean} going
 */
export async function filmed(board, lanes, sentence, going) {
  const frame = () => imageOf(framed(boardPicture(board, lanes), sentence(), true, 2));
  for (const { graph } of lanes) graph.root.classList.add("on-paper");
  try {
    let image = await frame();
    const scale = WIDTH / Math.max(image.width, image.height);
    const canvas = document.createElement("canvas");
    // H.264 needs even sides.
    [canvas.width, canvas.height] = [image.width, image.height].map(
      (side) => 2 * Math.round((side * scale) / 2),
    );
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    const mimeType = TYPES.find((type) => MediaRecorder.isTypeSupported(type));
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 4e6 });
    /** @type {Promise<Blob>} */
    const recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
    recorder.start();
    while (going()) {
      pen.drawImage(image, 0, 0, canvas.width, canvas.height);
      [image] = await Promise.all([frame(), new Promise((resume) => setTimeout(resume, FRAME_MS))]);
    }
    recorder.stop();
    return await recorded;
  } finally {
    for (const { graph } of lanes) graph.root.classList.remove("on-paper");
  }
}

/** @param {Element} board @param {Lane[]} lanes */
function boardPicture(board, lanes) {
  const { left, top, width, height } = board.getBoundingClientRect();
  const picture = svg("svg", { width, height });
  for (const { graph, heading } of lanes) {
    const box = graph.root.getBoundingClientRect();
    const lane = svg("g", { transform: `translate(${box.left - left} ${box.top - top})` }, picture);
    const [from, to] = [
      graph.camera.toWorld(box.left, box.top),
      graph.camera.toWorld(box.right, graph.footer.getBoundingClientRect().top),
    ];
    const sheets = [
      flattened(graph.underlay),
      flattenedDrawing(graph, from.x, to.x),
      flattened(graph.overlay),
    ];
    lane.append(
      pictureOf(sheets, { left: from.x, top: from.y, right: to.x, bottom: to.y }, graph.camera.scale),
    );
    const type = { "font-family": FILE_FONT, "font-size": 15, fill: "#1f2333" };
    svg("text", { x: 12, y: box.height - 11, ...type }, lane, heading.textContent ?? "");
  }
  return picture;
}

/** Only the layers in view, since a long scenario has too many marks to copy for each frame.
 * @param {Graph} graph @param {number} left @param {number} right */
function flattenedDrawing({ marks }, left, right) {
  const drawing = svg("g");
  for (const [shape, mark] of marks) {
    const curve = "curve" in shape ? shape.curve : "stem" in shape ? shape.stem : [shape];
    const xs = curve.map(({ x }) => x);
    if (Math.max(...xs) > left - 100 && Math.min(...xs) < right + 100) drawing.append(flattened(mark));
  }
  return drawing;
}
