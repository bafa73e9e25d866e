// The slider of a replay, with its turns and a mark for each cause.

/** @type {Record<string, string>} */
const SYMBOLS = { error: "✗", warning: "▲" };

/**
 * Drops each item that is within `gap` of one already kept. The most important must come first.
 * @type {<T>(items: T[], place: (item: T) => number, gap: number) => T[]}
 */
function spaced(items, place, gap) {
  /** @type {typeof items} */
  const kept = [];
  for (const item of items) {
    if (kept.every((other) => Math.abs(place(other) - place(item)) >= gap)) kept.push(item);
  }
  return kept;
}

/**
 * @param {Replay} replay
 * @param {number} end
 * @param {Seek} seek
 */
function timelineView({ rows, turns }, end, seek) {
  const slider = html("input", { type: "range", min: 0, max: end, "aria-label": "time" });
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  const [marks, labels] = [html("div", { class: "marks" }), html("div", { class: "turns" })];
  /** @type {(row: Row) => number} */
  const weight = (row) => 4 * Number(row.role === "opening") + 2 * Number(row.rank === "error") + Number(row.role === "lead");
  const causes = rows.filter((row) => row.rank in SYMBOLS).sort((a, b) => weight(b) - weight(a));
  /** @type {(node: HTMLElement, time: number) => HTMLElement} */
  const placed = (node, time) => {
    node.style.left = `${(100 * time) / Math.max(end, 1)}%`;
    return node;
  };
  new ResizeObserver(() => {
    const pixel = Math.max(end, 1) / marks.clientWidth;
    const buttons = spaced(causes, (row) => row.time, 16 * pixel).map((row) => {
      const look = { class: row.rank, title: `${seconds(row.time)} ${row.text}` };
      return placed(button(look, [SYMBOLS[row.rank]], () => seek(row.time, row)), row.time);
    });
    marks.replaceChildren(...buttons);
    const inside = turns.filter(([time]) => Math.min(time, end - time) > 14 * pixel);
    const names = spaced(inside, ([time]) => time, 56 * pixel);
    labels.replaceChildren(...names.map(([time, turn]) => placed(html("span", {}, [`turn ${turn}`]), time)));
  }).observe(marks);
  /** @param {Cursor} cursor */
  const show = ({ time }) => {
    slider.value = String(time);
  };
  return { node: html("div", { class: "timeline" }, [marks, slider, labels]), show };
}
