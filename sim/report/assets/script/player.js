// The replay of a failure. Times are in milliseconds.

/**
 * @typedef {{time: number, rank: string, text: string, role?: "opening" | "lead", stacks?: Stack[]}} Row
 * @typedef {{steps: number[], films: Film[], captions: [frame: number, text: string][],
 *   turns: [time: number, turn: number][], rows: Row[], omitted_rows: number, explanation: string[],
 *   program: Program}} Replay
 * @typedef {{time: number, frame: number, row?: Row}} Cursor `row` is the event that was chosen.
 * @typedef {(time: number, row?: Row) => void} Seek
 */

const SPEEDS = [0.25, 1, 4, 16, 64];
/** Playing from the failure, or from the end, starts this long before the last event that precedes it. */
const RUN_UP = 10_000;

/**
 * Says what went wrong and what came before it, with a jump to each.
 * @type {(replay: Replay, failure: Row, seek: Seek) => HTMLElement}
 */
function causeView({ rows, explanation, program }, failure, seek) {
  /** @type {(row: Row) => HTMLElement} */
  const jump = (row) => button({}, [seconds(row.time)], () => seek(row.time, row));
  const call = failure.stacks?.find(([task]) => !task)?.[1][0];
  const known = [...explanation, ...(call ? [`at ${callName(program.files, call)}`] : [])].join("; ");
  const leads = rows.filter((row) => row.role === "lead");
  return html("div", { class: "cause" }, [
    html("p", {}, [jump(failure), " ", html("b", {}, words(failure.text))]),
    html("p", { class: "about" }, words(known)),
    ...leads.map((row) => html("p", { class: "about" }, ["Earlier, at ", jump(row), ...words(`, ${row.text}`)])),
  ]);
}

/**
 * The game as the referee has followed it, to compare with what the matrix shows.
 * @param {Board} board
 * @param {Run} run
 * @param {Row} failure
 */
function refereeView(board, run, failure) {
  const caption = html("figcaption", {}, ["The game, as the referee has followed it. Green has a pale ring."]);
  const node = html("figure");
  let shown = "";
  /** @param {Cursor} cursor */
  const show = ({ time }) => {
    const moves = run.moves.filter((move) => move[3] * 1000 <= time);
    const marked = time >= failure.time ? run.cells : [];
    if (shown === `${moves.length} ${marked}`) return;
    shown = `${moves.length} ${marked}`;
    node.replaceChildren(drawBoard(board, { moves, scan: [], marked, isMirrored: run.is_mirrored }), caption);
  };
  return { node, show };
}

/**
 * @param {Replay} replay
 * @param {Board | null} board
 * @param {Run} run
 * @param {(time: number | undefined) => void} onRest Gets the time at which the user has stopped, or
 *   nothing at the failure.
 */
function playerView(replay, board, run, onRest) {
  const times = [0];
  for (const step of replay.steps) times.push(times[times.length - 1] + step);
  const end = times[times.length - 1];
  const failure = replay.rows.find((row) => row.role === "opening") ?? replay.rows[0];
  let [now, request, restTimer] = [0, 0, 0];

  /** @type {Seek} */
  const show = (time, row) => {
    now = Math.min(Math.max(time, 0), end);
    const frame = lastUntil(times, now, (other) => other);
    // The clock names the frame that is shown, which may be a little before the time asked for.
    clock.textContent = seconds(times[frame]);
    caption.textContent = replay.captions[lastUntil(replay.captions, frame, ([from]) => from)][1];
    for (const film of films) film.show(frame);
    for (const view of views) view.show({ time: times[frame], frame, row });
  };
  const pause = () => {
    cancelAnimationFrame(request);
    [request, play.textContent] = [0, "▶ Play"];
  };
  /** @type {Seek} */
  const seek = (time, row) => {
    pause();
    show(time, row);
    clearTimeout(restTimer);
    restTimer = window.setTimeout(() => node.isConnected && onRest(row === failure ? undefined : now), 200);
  };
  const toggle = () => {
    if (request) return seek(Math.floor(now));
    // A timeout comes long after the last thing that is worth seeing.
    const last = replay.rows.findLast((row) => row.time < failure.time) ?? failure;
    if (now === failure.time || now >= end) now = Math.max(last.time - RUN_UP, 0);
    let before = performance.now();
    const tick = () => {
      const next = now + (performance.now() - before) * Number(speed.value);
      before = performance.now();
      if (!node.isConnected) return;
      if (now < failure.time && next >= failure.time) return seek(failure.time, failure);
      if (next >= end) return seek(end);
      show(next);
      request = requestAnimationFrame(tick);
    };
    [request, play.textContent] = [requestAnimationFrame(tick), "Pause"];
  };

  const play = button({ class: "play main", title: "Play or pause (space)" }, ["▶ Play"], toggle);
  const speeds = SPEEDS.map((value) => html("option", value === 1 ? { value, selected: "" } : { value }, [`${value}×`]));
  const speed = html("select", { "aria-label": "speed" }, speeds);
  const [clock, caption] = [html("span", { class: "clock" }), html("p", { class: "caption" })];
  const films = replay.films.map(filmView);
  const [timeline, events] = [timelineView(replay, end, seek), eventsView(replay, seek)];
  const referee = board?.is_matrix && run.moves.length + run.cells.length > 0 ? [refereeView(board, run, failure)] : [];
  const hasSource = replay.program.files.some(({ lines }) => Object.values(lines).some(Boolean));
  const program = hasSource ? [programView(replay.program, times, seek)] : [];
  const views = [timeline, events, ...referee, ...program];

  const controls = html("div", { class: "controls" }, [
    play,
    button({ title: "The event before (left arrow)", "aria-label": "the event before" }, ["←"], () => events.step(-1)),
    button({ title: "The next event (right arrow)", "aria-label": "the next event" }, ["→"], () => events.step(1)),
    speed,
    clock,
  ]);
  const small = films.slice(1).map((view) => view.node);
  const gadgets = small.length > 0 ? html("section", { class: "pane dark small" }, small) : "";
  const middle = program[0]?.node ?? (referee[0] && html("section", { class: "pane dark" }, [referee[0].node]));
  const columns = [
    [html("section", { class: "pane dark" }, [caption, films[0].node])],
    ...(middle ? [[gadgets, middle], [events.node]] : [[gadgets, events.node]]),
  ];
  const panes = html("div", { class: middle ? "panes three" : "panes" }, columns.map((nodes) => html("div", {}, nodes)));
  const transport = html("div", { class: "transport" }, [controls, timeline.node]);
  const node = html("div", { class: "player" }, [causeView(replay, failure, seek), transport, panes]);

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const focus = event.target instanceof Element ? event.target : node;
    if (event.altKey || event.ctrlKey || event.metaKey || focus.matches("select, input:not([type=range])")) return;
    if (event.key === " " && !focus.matches("summary, button:not(.row)")) toggle();
    else if (event.key === "ArrowLeft") events.step(-1);
    else if (event.key === "ArrowRight") events.step(1);
    else return;
    event.preventDefault();
  };
  /**
   * Call it once the player is on the page, where its panes have a size.
   * @param {number} time The failure is shown if this is not a number.
   */
  const start = (time) =>
    Number.isFinite(time) ? show(time, replay.rows.findLast((row) => row.time === time)) : show(failure.time, failure);
  return { node, start, onKey };
}
