// What is wrong with a drawn graph, judged from the page alone and not from the renderer's own geometry.
// `complete` asks that every label is shown, and `whole` that none needs panning.
(graph, { smallest, complete, whole }) => {
  const faults = [];
  const all = (selector) => [...graph.querySelectorAll(selector)];
  const shown = (selector) => all(selector).filter((part) => part.getClientRects().length);
  const pixels = (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
  // A text's own box is taller than its letters. A reward is as large as its badge.
  const boxOf = (part) => {
    const { left, right, top, bottom } = (part.matches(".reward") ? part.previousSibling : part).getBoundingClientRect();
    const spare = part.matches("text:not(.reward)") ? (bottom - top - 0.95 * pixels(part)) / 2 : 0;
    return { left: left + 0.3, right: right - 0.3, top: top + spare + 0.3, bottom: bottom - spare - 0.3 };
  };
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const nameOf = (part) => part.textContent || part.parentNode.textContent || part.getAttribute("class");
  const boxed = (selector) => shown(selector).map((part) => ({ part, box: boxOf(part) }));

  for (const text of shown("text")) if (pixels(text) < smallest - 0.05) faults.push(`small: ${nameOf(text)}`);
  if (complete) {
    for (const text of all(".drawing text")) if (!text.getClientRects().length) faults.push(`hidden: ${nameOf(text)}`);
  }
  const labels = boxed("text.label:not(.tag)");
  const bodies = boxed(".body, .token rect, .die rect, .active-set, .swollen");
  labels.forEach(({ part, box }, index) => {
    for (const other of [...labels.slice(0, index), ...bodies])
      if (meet(box, other.box)) faults.push(`${nameOf(part)} meets ${nameOf(other.part)}`);
  });
  const [states, sets] = [boxed(".state:not(.ends) .body"), boxed(".active-set")];
  for (const { part, box } of states) if (sets.some((set) => meet(box, set.box))) faults.push(`covered: ${nameOf(part)}`);
  for (const { part: line, box } of boxed(".drawing .line")) {
    const around = { ...box, top: box.top - 1, bottom: box.bottom + 1, left: box.left - 1, right: box.right + 1 };
    // An arrow passes behind its own labels. Names that the player writes in a squeezed layer have an outline.
    const near = labels.filter(({ part, box }) => meet(box, around) && part.closest(".drawing")
      && !(part.parentNode === line.parentNode && part.matches(".chance, .reward")));
    const [matrix, length] = [line.getScreenCTM(), near.length && line.getTotalLength()];
    const crossed = new Set();
    for (let far = 0; far < length; far += 4) {
      const { x, y } = line.getPointAtLength(far).matrixTransform(matrix);
      for (const { part, box } of near) if (meet(box, { left: x, right: x, top: y, bottom: y })) crossed.add(part);
    }
    for (const part of crossed) faults.push(`${nameOf(part)} lies on ${nameOf(line)}`);
  }
  for (const [side, sign] of [["right", 1], ["bottom", 1], ["left", -1], ["top", -1]]) {
    const edge = graph.querySelector(`.graph-edge.${side}`);
    if (!edge) break; // The editor's canvas has no end, and is dragged.
    if (whole && !edge.hidden) faults.push(`goes on at the ${side}`);
    for (let clicks = 0; !edge.hidden && clicks < 100; clicks++) edge.firstChild.click();
    const limit = side === "bottom" ? graph.querySelector(".graph-footer").getBoundingClientRect().top + 2
      : graph.getBoundingClientRect()[side];
    for (const { part, box } of boxed("text, .body, .token rect"))
      if (sign * (box[side] - limit) > 0) faults.push(`clipped at the ${side}: ${nameOf(part)}`);
  }
  return faults.slice(0, 5);
}
