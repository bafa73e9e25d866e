// Plays a moving drawing on a canvas. `film.rs` explains the encoding.

/**
 * @typedef {[kind: string, colour: number[], measures: number[], text: string]} Form
 * @typedef {{title: string, size: number[], forms: Form[], frames: number[][]}} Film
 */

/** The items of every so many frames are kept, so that going back is quick. */
const KEY_FRAMES = 64;

/**
 * Applies a frame's edits to the items before it. An item is three numbers: its form, x and y.
 * @type {(items: number[], edits: number[]) => number[]}
 */
function edited(items, edits) {
  if (edits.length === 0) return items;
  const result = [];
  let read = 0;
  for (let at = 0; at < edits.length; ) {
    const [keep, remove, insert] = [edits[at++], edits[at++], edits[at++]].map((count) => 3 * count);
    for (let n = 0; n < keep; n++) result.push(items[read++]);
    for (let n = 0; n < insert; n++) {
      /** @type {number} */
      const base = n < remove ? items[read + n] : n < 3 ? 0 : result[result.length - 3];
      result.push(base + edits[at++]);
    }
    read += remove;
  }
  return result.concat(items.slice(read));
}

/** @type {(pen: CanvasRenderingContext2D, form: Form, x: number, y: number) => void} */
function paint(pen, [kind, [red, green, blue, alpha], measures, text], x, y) {
  pen.fillStyle = pen.strokeStyle = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
  pen.beginPath();
  if (kind === "left" || kind === "center" || kind === "right") {
    pen.font = `${measures[0] * 0.92}px system-ui, sans-serif`;
    pen.textAlign = kind;
    pen.fillText(text, x, y + measures[0] * 0.33);
  } else if (kind === "rectangle") {
    pen.roundRect(x, y, measures[0], measures[1], measures[2]);
  } else if (kind === "disc" || kind === "ring") {
    pen.arc(x, y, Math.max(measures[0], 0), 0, 2 * Math.PI);
  } else {
    const first = kind === "line" ? 1 : 0;
    for (let n = first; n < measures.length; n += 2) pen.lineTo(x + measures[n], y + measures[n + 1]);
  }
  if (kind === "line" || kind === "ring") {
    pen.lineWidth = measures[kind === "line" ? 0 : 1];
    pen.stroke();
  } else {
    pen.fill();
  }
}

/** @param {Film} film */
function filmView({ title, size, forms, frames }) {
  const canvas = html("canvas", { role: "img", "aria-label": title });
  const keys = [edited([], frames[0])];
  let [shown, items] = [0, keys[0]];
  const draw = () => {
    const scale = Math.min(canvas.clientWidth / size[0], canvas.clientHeight / size[1]) * devicePixelRatio;
    // Setting the size also clears it.
    [canvas.width, canvas.height] = size.map((side) => Math.max(Math.ceil(side * scale), 1));
    const pen = canvas.getContext("2d");
    pen?.scale(scale, scale);
    for (let n = 0; pen && n < items.length; n += 3) paint(pen, forms[items[n]], items[n + 1], items[n + 2]);
  };
  new ResizeObserver(draw).observe(canvas);
  /** @param {number} frame */
  const show = (frame) => {
    const [before, key] = [items, Math.min(Math.floor(frame / KEY_FRAMES), keys.length - 1)];
    if (frame < shown || key * KEY_FRAMES > shown) [shown, items] = [key * KEY_FRAMES, keys[key]];
    while (shown < frame) {
      items = edited(items, frames[++shown]);
      if (shown % KEY_FRAMES === 0) keys[shown / KEY_FRAMES] = items;
    }
    if (items !== before) draw();
  };
  return { node: html("figure", {}, [canvas, html("figcaption", {}, [title])]), show };
}
