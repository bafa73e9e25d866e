// Draws each run's board and charts. Text reaches the page only as text nodes.

/**
 * Cells are numbered by rows from a1. Side 0 is the robot or red, and 1 the human or green.
 * @typedef {[cell: number, side: number, turn: number, time: number, flips: number[]]} Move
 * @typedef {[turn: number, seconds: number | null, cells: number[]]} Scan
 * @typedef {[passed: boolean, key: string, wanted: string, measured: string]} Check
 * @typedef {{fill: string, text: string}} Paint
 * @typedef {{seed: string, passed: boolean, outcome: string, mirrored: boolean, moves: Move[], scans: Scan[],
 *   picture: (string | null)[] | null, checks: Check[], violation: string | null,
 *   account: string | null}} Run
 * @typedef {{size: number, board: Paint | null, sides: Paint[], runs: Run[]}} Scenario
 *   A console has no `board`.
 * @typedef {{label: string, value: number, tip: string, chosen?: boolean}} Bar
 * @typedef {Record<string, string | number | boolean>} Attributes
 */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) node.append(child);
  return node;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, children?: (Node | string)[]) => HTMLElementTagNameMap[K]} */
const html = (tag, attributes = {}, children = []) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, children?: (Node | string)[]) => SVGElement} */
const svg = (tag, attributes = {}, children = []) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(picture: Node, caption: string) => HTMLElement} */
const figure = (picture, caption) => html("figure", {}, [html("figcaption", {}, [caption]), picture]);

/** @type {(cell: number, size: number) => string} */
const cellName = (cell, size) =>
  String.fromCharCode(97 + (cell % size)) + (Math.floor(cell / size) + 1);

/**
 * The board after some of a run's moves, with the scan of the last one's turn.
 * @param {Scenario} scenario
 * @param {Move[]} moves
 * @param {number[]} scan
 * @param {boolean} mirrored Whether Othello starts from the mirror image of the usual position.
 */
function board({ size, board, sides }, moves, scan, mirrored) {
  // The gantry's first row is nearest the player, and the matrix's is at the top.
  /** @type {(cell: number) => {x: number, y: number}} */
  const place = (cell) => {
    const row = Math.floor(cell / size);
    return { x: (cell % size) + 1.2, y: board ? size - row - 0.5 : row + 0.5 };
  };
  const shapes = [];
  for (let cell = 0; cell < size * size; cell++) {
    const { x, y } = place(cell);
    const square = { x: x - 0.5, y: y - 0.5, width: 1, height: 1 };
    shapes.push(svg("rect", { ...square, fill: board?.fill ?? "#0a0a0c", stroke: "#8886", "stroke-width": 0.03 }));
    if (scan.includes(cell)) shapes.push(svg("rect", { ...square, fill: "var(--scan)", opacity: 0.2 }));
  }
  for (let n = 0; n < size; n++) {
    const label = { class: "label", "font-size": size / 30 };
    shapes.push(svg("text", { ...label, x: place(n).x, y: size + 0.4 }, [String.fromCharCode(97 + n)]));
    shapes.push(svg("text", { ...label, x: 0.33, y: place(n * size).y }, [String(n + 1)]));
  }
  const points = scan.map(place).map(({ x, y }) => `${x},${y}`).join(" ");
  shapes.push(svg("polyline", { class: "path", points, fill: "none", stroke: "var(--scan)", "stroke-width": 0.06, "stroke-linejoin": "round" }));

  /** @type {Map<number, {side: number, number: string}>} */
  const stones = new Map();
  if (!board) [28, 27, 35, 36].forEach((cell, n) => stones.set(cell, { side: (n + Number(mirrored)) % 2, number: "" }));
  moves.forEach(([cell, side, , , flips], index) => {
    stones.set(cell, { side, number: String(index + 1) });
    for (const flip of flips) stones.set(flip, { side, number: stones.get(flip)?.number ?? "" });
  });
  new Set(scan).forEach((cell) => {
    const { x, y } = place(cell);
    const order = { x: x - 0.24, y: y - 0.3, "font-size": 0.3, fill: board?.text ?? "none" };
    if (!stones.has(cell)) shapes.push(svg("text", order, [String(scan.indexOf(cell) + 1)]));
  });
  for (const [cell, { side, number }] of stones) {
    const { x, y } = place(cell);
    const outline = { stroke: cell === moves.at(-1)?.[0] ? "#ffb020" : "none", "stroke-width": 0.09 };
    const stone = { class: "stone", "data-cell": cellName(cell, size), cx: x, cy: y, r: 0.42 };
    shapes.push(svg("circle", { ...stone, fill: sides[side].fill, ...outline }));
    shapes.push(svg("text", { x, y, "font-size": 0.4, fill: sides[side].text }, [number]));
  }
  return svg("svg", { class: "board", role: "img", viewBox: `0 -0.05 ${size + 0.75} ${size + 0.85}` }, shapes);
}

/** @param {(string | null)[]} colours */
function matrix(colours) {
  const dots = colours.map((fill, dot) => {
    const [x, y] = [(dot % 8) + 0.7, Math.floor(dot / 8) + 0.7];
    return fill
      ? svg("circle", { cx: x, cy: y, r: 0.39, fill })
      : svg("text", { x, y, "font-size": 0.5, fill: "#888" }, ["?"]);
  });
  const face = svg("rect", { width: 8.4, height: 8.4, rx: 0.25, fill: "#0a0a0c" });
  return svg("svg", { class: "matrix", role: "img", viewBox: "0 0 8.4 8.4" }, [face, ...dots]);
}

/**
 * 1, 2 or 5 times a power of ten, of which this many steps reach `most`.
 * @type {(most: number, steps: number) => number}
 */
function roundStep(most, steps) {
  const least = Math.max(most, 0.1) / steps;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @param {Bar[]} bars */
function chart(bars) {
  const [left, width, height] = [44, 450, 110];
  const most = Math.max(...bars.map((bar) => bar.value), 1);
  const step = Math.max(roundStep(most, 4), 1);
  const top = Math.ceil(most / step) * step;
  const shapes = [];
  for (let value = 0; value <= top; value += step) {
    const y = height * (1 - value / top);
    shapes.push(svg("line", { class: "grid", x1: left, x2: left + width, y1: y, y2: y }));
    shapes.push(svg("text", { class: "label", x: left / 2, y, "font-size": 12 }, [String(value)]));
  }
  const pitch = width / Math.max(bars.length, 6);
  bars.forEach(({ label, value, tip, chosen }, n) => {
    const [x, tall] = [left + pitch * n, (height * value) / top];
    const bar = { x: x + pitch * 0.1, y: height - tall, width: pitch * 0.8, height: tall };
    shapes.push(svg("rect", { class: chosen ? "bar chosen" : "bar", ...bar }, [svg("title", {}, [tip])]));
    if (n % Math.ceil(bars.length / 14) === 0) {
      shapes.push(svg("text", { class: "label", x: x + pitch / 2, y: height + 12, "font-size": 12 }, [label]));
    }
  });
  return svg("svg", { class: "chart", role: "img", viewBox: `0 -8 ${left + width + 6} ${height + 30}` }, shapes);
}

/** @param {Run[]} runs */
function histogram(runs) {
  const times = runs.flatMap((run) => run.scans.flatMap(([, seconds]) => seconds ?? []));
  if (runs.length < 2 || times.length === 0) return [];
  const longest = times.reduce((a, b) => Math.max(a, b));
  const step = roundStep(longest, 20);
  const bars = Array.from({ length: Math.floor(longest / step) + 1 }, (_, bin) => {
    const value = times.filter((time) => Math.floor(time / step) === bin).length;
    const [from, to] = [bin, bin + 1].map((edge) => String(+(edge * step).toFixed(3)));
    return { label: from, value, tip: `${value} scans took ${from} to ${to} s` };
  });
  return [figure(chart(bars), `Scans of all ${runs.length} seeds, by the seconds that they took`)];
}

/** @param {Check[]} checks */
function checkTable(checks) {
  const heading = html("tr", {}, ["", "key", "expected", "measured"].map((text) => html("th", {}, [text])));
  const rows = checks.map(([passed, ...texts]) => {
    const mark = html("td", { class: passed ? "passed" : "failed" }, [passed ? "✓" : "✗"]);
    return html("tr", {}, [mark, ...texts.map((text) => html("td", {}, [text]))]);
  });
  return html("table", { class: "checks" }, [heading, ...rows]);
}

/**
 * @param {Scenario} scenario
 * @param {Run} run
 * @param {HTMLElement[]} overall the charts of all the seeds
 */
function runView(scenario, run, overall) {
  const count = run.moves.length;
  const slider = html("input", { type: "range", min: 0, max: count, value: count, "aria-label": "move" });
  const [drawing, caption, times] = [html("div"), html("figcaption"), html("div")];
  const show = () => {
    const moves = run.moves.slice(0, slider.valueAsNumber);
    const last = moves.at(-1);
    const [, seconds, cells] = run.scans.find(([turn]) => turn === last?.[2]) ?? [0, null, []];
    drawing.replaceChildren(board(scenario, moves, cells, run.mirrored));
    caption.textContent = count > 0 ? "Before the first move." : "No move was played.";
    if (last) {
      const who = (scenario.board ? ["the robot", "the human"] : ["red", "green"])[last[1]];
      caption.textContent = `Move ${moves.length} of ${count}: ${who} plays ${cellName(last[0], scenario.size)} at ${last[3]} s.`;
      const found = seconds === null ? "did not find the stone" : `found the stone in ${seconds} s`;
      if (cells.length > 0) caption.textContent += ` Turn ${last[2]}'s scan, in purple, ${found}.`;
    }
    const bars = run.scans.map(([turn, value]) => ({
      label: String(turn),
      value: value ?? 0,
      tip: `turn ${turn}: ${value === null ? "not found" : `${value} s`}`,
      chosen: turn === last?.[2],
    }));
    if (bars.length > 0) times.replaceChildren(figure(chart(bars), "Seconds to find the human's stone, by turn"));
  };
  slider.addEventListener("input", show);
  show();
  const picture = run.picture ? [figure(matrix(run.picture), "The matrix at the end, as the eye sees it")] : [];
  const game = html("figure", {}, [drawing, slider, caption]);
  const facts = html("div", {}, [figure(checkTable(run.checks), ""), ...picture, times, ...overall]);
  return [
    html("h3", {}, [`Seed ${run.seed}: ${run.outcome}`]),
    ...(run.violation ? [html("p", { class: "remark" }, [run.violation])] : []),
    html("div", { class: "run" }, count > 0 || scenario.board ? [game, facts] : [facts]),
    ...(run.account ? [html("pre", {}, [run.account])] : []),
  ];
}

/** @param {HTMLDetailsElement} section */
function fill(section) {
  const data = section.querySelector(":scope > script");
  if (!section.open || !data) return;
  /** @type {Scenario} */
  const scenario = JSON.parse(data.textContent ?? "");
  data.remove();
  const [view, overall] = [html("div"), histogram(scenario.runs)];
  const failuresFirst = [...scenario.runs].sort((a, b) => Number(a.passed) - Number(b.passed));
  const buttons = failuresFirst.map((run) => {
    const look = { class: run.passed ? "passed" : "failed", title: run.outcome };
    const button = html("button", look, [run.seed]);
    button.addEventListener("click", () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
      view.replaceChildren(...runView(scenario, run, overall));
    });
    return button;
  });
  const seeds = buttons.length > 1 ? [html("div", { class: "seeds" }, buttons)] : [];
  section.querySelector(".runs")?.replaceChildren(...seeds, view);
  buttons[0].click();
}

// A section is drawn when it is first opened, so that a long report loads at once.
for (const section of document.querySelectorAll("details")) {
  section.addEventListener("toggle", () => fill(section));
  fill(section);
}
