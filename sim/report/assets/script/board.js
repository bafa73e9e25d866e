// A game's board, and the LED matrix.

/**
 * Cells are numbered by rows from a1. Side 0 is the robot or red, and 1 the human or green.
 * @typedef {[cell: number, side: number, turn: number, time: number, flips: number[]]} Move
 * @typedef {{size: number[], is_matrix: boolean, paints: [fill: string, text: string][]}} Board
 */

/** @type {(cell: number, board: Board) => string} */
const cellName = (cell, { size: [columns] }) =>
  String.fromCharCode(97 + (cell % columns)) + (Math.floor(cell / columns) + 1);

/**
 * The ring that marks the human's stones and the green discs without relying on colour.
 * @type {(x: number, y: number, r: number) => SVGElement}
 */
const paleRing = (x, y, r) =>
  svg("circle", { class: "ring", cx: x, cy: y, r, fill: "none", stroke: "#fffd", "stroke-width": 0.06 });

/**
 * The board after some of a run's moves.
 * @param {Board} board
 * @param {{moves: Move[], scan: number[], marked: number[], isMirrored: boolean}} state
 */
function drawBoard(board, { moves, scan, marked, isMirrored }) {
  const [[columns, rows], [[plate, ink], ...sides]] = [board.size, board.paints];
  // The gantry's first row is nearest the player, and the matrix's is at the top.
  /** @type {(cell: number) => {x: number, y: number}} */
  const place = (cell) => {
    const row = Math.floor(cell / columns);
    return { x: (cell % columns) + 0.5, y: board.is_matrix ? row + 0.5 : rows - row - 0.5 };
  };
  /** @type {(cell: number, look: Attributes) => SVGElement} */
  const square = (cell, look) =>
    svg("rect", { x: place(cell).x - 0.5, y: place(cell).y - 0.5, width: 1, height: 1, ...look });
  const shapes = [];
  for (let cell = 0; cell < columns * rows; cell++) {
    shapes.push(square(cell, { class: "cell", fill: plate, stroke: "#8886", "stroke-width": 0.03 }));
    if (scan.includes(cell)) shapes.push(square(cell, { fill: "var(--scan)", opacity: 0.2 }));
  }
  const font = Math.max(columns, rows) / 27;
  const label = { class: "label", "font-size": font };
  for (let n = 0; n < columns; n++) {
    shapes.push(svg("text", { ...label, x: n + 0.5, y: -font }, [String.fromCharCode(97 + n)]));
  }
  for (let n = 0; n < rows; n++) {
    shapes.push(svg("text", { ...label, x: -font, y: place(n * columns).y }, [String(n + 1)]));
  }
  const points = scan.map(place).map(({ x, y }) => `${x},${y}`).join(" ");
  const line = { fill: "none", stroke: "var(--scan)", "stroke-width": 0.06, "stroke-linejoin": "round" };
  shapes.push(svg("polyline", { class: "path", points, ...line }));

  /** @type {Map<number, {side: number, number: string}>} */
  const stones = new Map();
  for (const [n, cell] of board.is_matrix ? [28, 27, 35, 36].entries() : []) {
    stones.set(cell, { side: (n + Number(isMirrored)) % 2, number: "" });
  }
  for (const [index, [cell, side, , , flips]] of moves.entries()) {
    stones.set(cell, { side, number: String(index + 1) });
    for (const flip of flips) stones.set(flip, { side, number: stones.get(flip)?.number ?? "" });
  }
  for (const cell of new Set(scan)) {
    const order = { x: place(cell).x - 0.22, y: place(cell).y - 0.3, "font-size": 0.26, fill: ink };
    if (!stones.has(cell)) shapes.push(svg("text", order, [String(scan.indexOf(cell) + 1)]));
  }
  for (const [cell, { side, number }] of stones) {
    const [{ x, y }, [fill, text]] = [place(cell), sides[side]];
    shapes.push(svg("circle", { class: "stone", "data-cell": cellName(cell, board), cx: x, cy: y, r: 0.44, fill }));
    if (side === 1) shapes.push(paleRing(x, y, 0.34));
    shapes.push(svg("text", { x, y, "font-size": number.length > 2 ? 0.28 : 0.36, fill: text }, [number]));
  }
  for (const cell of marked) {
    shapes.push(square(cell, { fill: "none", stroke: "#000", "stroke-width": 0.16 }));
    shapes.push(square(cell, { class: "marked", fill: "none", stroke: "#ff5d5d", "stroke-width": 0.09 }));
  }
  const viewBox = `${-2 * font} ${-2 * font} ${columns + 2 * font + 0.1} ${rows + 2 * font + 0.1}`;
  return svg("svg", { class: "board drawn", role: "img", "aria-label": "the board", viewBox }, shapes);
}

/** @param {([colour: string, isGreen: boolean] | null)[]} dots */
function drawMatrix(dots) {
  const shapes = dots.flatMap((dot, index) => {
    const [x, y] = [(index % 8) + 0.7, Math.floor(index / 8) + 0.7];
    if (!dot) return [svg("text", { x, y, "font-size": 0.5, fill: "#888" }, ["?"])];
    const lens = svg("circle", { class: "dot", cx: x, cy: y, r: 0.39, fill: dot[0] });
    return dot[1] ? [lens, paleRing(x, y, 0.24)] : [lens];
  });
  const face = svg("rect", { width: 8.4, height: 8.4, rx: 0.25, fill: "#0a0a0c" });
  return svg("svg", { class: "matrix drawn", role: "img", "aria-label": "the matrix", viewBox: "0 0 8.4 8.4" }, [face, ...shapes]);
}
