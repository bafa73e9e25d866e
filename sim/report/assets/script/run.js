// The view of one run.

/**
 * @typedef {[turn: number, seconds: number | null, cells: number[]]} Scan
 * @typedef {{passed: boolean, verdict: string, message: string, cells: number[], is_mirrored: boolean,
 *   moves: Move[], scans: Scan[], picture: ([colour: string, isGreen: boolean] | null)[] | null,
 *   checks: [passed: boolean, texts: string[]][], remarks: string[], metrics: [name: string, value: string][],
 *   account: string}} Run
 * @typedef {{name: string, runs: number[], replay: string | null, why_no_replay: string | null}} Kind
 *   Runs are numbered from the scenario's first seed, and the replay is that of the first.
 * @typedef {{name: string, first_seed: string, count: number, batch: number, board: Board | null,
 *   kinds: Kind[], scan_times: [tenths: number, count: number][]}} Scenario
 */

/** @type {(scenario: Scenario, run: number) => string} */
const seedOf = (scenario, run) => String(BigInt(scenario.first_seed) + BigInt(run));

/** @type {(scenario: Scenario, run: number) => string} */
const linkTo = (scenario, run) =>
  `#scenario=${encodeURIComponent(scenario.name).replaceAll("%2F", "/")}&seed=${seedOf(scenario, run)}`;

/**
 * The verdict, the scenario, and links to the neighbouring runs of the same kind.
 * @type {(scenario: Scenario, number: number, run: Run, kind: Kind | undefined) => HTMLElement}
 */
function runHeader(scenario, number, run, kind) {
  const place = kind ? kind.runs.indexOf(number) : number;
  const count = kind ? kind.runs.length : scenario.count;
  /** @type {(step: number, text: string) => Children} */
  const neighbour = (step, text) =>
    place + step >= 0 && place + step < count
      ? [" ", html("a", { href: linkTo(scenario, kind ? kind.runs[place + step] : place + step) }, [text])]
      : [];
  const among = count > 1 ? [` \u00a0${place + 1} of ${count}${kind ? " of this kind" : ""}`] : [];
  const ending = run.verdict.slice(run.verdict.indexOf(" "));
  return html("header", { class: "top" }, [
    html("h1", {}, [badge(run.passed), ...words(ending)]),
    html("span", { class: "about" }, words(`${scenario.name}, seed\u00a0${seedOf(scenario, number)}`)),
    html("nav", {}, [html("a", { href: "#" }, ["Overview"]), ...among, ...neighbour(-1, "Previous"), ...neighbour(1, "Next")]),
  ]);
}

/**
 * The board with a slider for its moves, and the time of each scan.
 * @type {(board: Board, run: Run) => [HTMLElement, HTMLElement]}
 */
function gameView(board, run) {
  const count = run.moves.length;
  const slider = html("input", { type: "range", min: 0, max: count, value: count, "aria-label": "move" });
  const [drawing, caption, times] = [html("div"), html("figcaption"), html("div")];
  const players = board.is_matrix ? ["red", "green"] : ["the robot", "the human"];
  const show = () => {
    const moves = run.moves.slice(0, slider.valueAsNumber);
    const last = moves.at(-1);
    const [, duration, scan] = run.scans.find(([turn]) => turn === last?.[2]) ?? [0, null, []];
    const marked = moves.length === count ? run.cells : [];
    drawing.replaceChildren(drawBoard(board, { moves, scan, marked, isMirrored: run.is_mirrored }));
    const found = duration === null ? "did not find the stone" : `found the stone in ${duration} s`;
    caption.textContent = [
      last ? `Move ${moves.length} of ${count}: ${players[last[1]]} plays ${cellName(last[0], board)} at ${last[3]} s.` : "Before the first move.",
      scan.length > 0 && `Turn ${last?.[2]}'s scan, drawn as a line, ${found}.`,
      marked.length > 0 && `The violation concerns the framed ${marked.map((cell) => cellName(cell, board)).join(" ")}.`,
      board.is_matrix ? "Green has a pale ring." : "The human's stones have a pale ring.",
    ].filter(Boolean).join(" ");
    const bars = run.scans.map(([turn, value]) => ({
      label: String(turn),
      value: value ?? 0,
      tip: `turn ${turn}: ${value === null ? "not found" : `${value} s`}`,
      chosen: turn === last?.[2],
    }));
    if (bars.some((bar) => bar.value > 0)) times.replaceChildren(...chart("Seconds to find the human's stone, by turn", bars));
  };
  slider.addEventListener("input", show);
  show();
  return [html("figure", { class: "game" }, [drawing, slider, caption]), times];
}

/** @type {(board: Board | null, run: Run) => HTMLElement} */
function factsView(board, run) {
  const heading = html("tr", {}, ["", "key", "expected", "measured"].map((text) => html("th", {}, [text])));
  const checks = run.checks.map(([passed, texts]) => {
    const mark = html("td", { class: passed ? "passed" : "failed" }, [passed ? "✓" : "✗"]);
    return html("tr", {}, [mark, ...texts.map((text) => html("td", {}, words(text)))]);
  });
  const [game, times] = board && run.moves.length + run.cells.length > 0 ? gameView(board, run) : [];
  const facts = html("div", {}, [
    html("h4", {}, ["Expectations"]),
    html("div", { class: "wide" }, [html("table", { class: "checks" }, [heading, ...checks])]),
    ...run.remarks.map((text) => html("p", { class: "remark" }, words(text))),
    ...(run.picture ? [html("h4", {}, ["The matrix at the end, as the eye sees it"]), drawMatrix(run.picture)] : []),
    times ?? "",
  ]);
  const metrics = run.metrics.map(([name, value]) => html("tr", {}, [html("td", { class: "name" }, [name]), html("td", {}, [value])]));
  const table = html("div", { class: "wide" }, [html("table", { class: "numbers" }, metrics)]);
  return html("section", { class: "card" }, [
    html("div", { class: "columns" }, [game ?? "", facts]),
    html("pre", {}, [run.account]),
    metrics.length > 0 ? html("details", {}, [html("summary", {}, ["Every metric"]), table]) : "",
  ]);
}

/**
 * Says why a run without a replay failed, and where its kind of failure can be watched.
 * @type {(scenario: Scenario, run: Run, kind: Kind) => HTMLElement}
 */
function unwatchedView(scenario, run, kind) {
  const first = html("a", { href: linkTo(scenario, kind.runs[0]) }, [`Watch seed ${seedOf(scenario, kind.runs[0])}`]);
  const advice = kind.replay
    ? [first, ", which is the first to fail in this way."]
    : [`The first failure of this kind cannot be watched, because ${kind.why_no_replay}.`];
  return html("div", { class: "cause" }, [html("p", {}, [html("b", {}, words(run.message))]), html("p", { class: "about" }, advice)]);
}
