// The firmware in a replay: its calls, its source and its globals.

/**
 * @typedef {[file: number, line: number, name: string]} Call
 * @typedef {[task: string, calls: Call[]]} Stack The calls at fault have no task.
 * @typedef {{path: string, lines: Record<number, string>}} SourceFile
 * @typedef {[name: string, changes: [frame: number, value: string][]]} Global
 * @typedef {{files: SourceFile[], tasks: [frame: number, Stack[]][], globals: Global[]}} Program
 */

/** How many globals are listed at once. */
const GLOBALS_LISTED = 200;

/** @type {(files: SourceFile[], call: Call) => string} */
const callName = (files, [file, line, name]) =>
  `${files[file].path.split(/[/\\]/).at(-1)}:${line}${name && ` in ${name}`}`;

/** @param {Program} program */
function sourceView({ files, tasks }) {
  const [calls, text] = [html("div", { class: "scroll calls" }), html("div", { class: "scroll source" })];
  /** @type {Map<number, HTMLElement>} */
  const lines = new Map();
  /** @type {Stack[] | undefined} */
  let shownStacks;
  let [shownFile, followedTask] = [-1, ""];

  /** @param {Call} call */
  const open = ([file, line]) => {
    if (file !== shownFile) {
      shownFile = file;
      lines.clear();
      const nodes = Object.entries(files[file].lines).flatMap(([number, code]) => {
        const gap = lines.size > 0 && !lines.has(Number(number) - 1) ? [html("div", {}, [html("span", {}, ["⋮"])])] : [];
        const node = html("div", {}, [html("span", {}, [number]), code]);
        lines.set(Number(number), node);
        return [...gap, node];
      });
      text.replaceChildren(...nodes);
      text.title = files[file].path;
    }
    makeCurrent(text, lines.get(line));
  };
  /** @param {Cursor} cursor */
  const show = ({ frame, row }) => {
    const stacks = row?.stacks ?? tasks[lastUntil(tasks, frame, ([from]) => from)]?.[1];
    if (stacks && stacks === shownStacks) return;
    shownStacks = stacks;
    const buttons = (stacks ?? []).flatMap(([task, stack]) =>
      stack.map((call, depth) => {
        const lead = depth > 0 ? "\u2003called from" : task ? `task ${task} at` : row?.rank === "error" ? "noticed at" : "from";
        const choose = () => {
          makeCurrent(calls, node);
          open(call);
        };
        const node = button({ title: files[call[0]].path }, [`${lead} ${callName(files, call)}`], () => {
          followedTask = task;
          choose();
        });
        return { node, task, choose };
      }),
    );
    calls.replaceChildren(...buttons.map(({ node }) => node));
    const chosen = buttons.find(({ task }) => !row?.stacks && task === followedTask) ?? buttons[0];
    if (chosen) return chosen.choose();
    calls.append(html("p", { class: "about" }, ["No line is known for this moment."]));
    makeCurrent(text, undefined);
  };
  return { nodes: [calls, text], show };
}

/**
 * Lists the globals, with the one that changed last at the top.
 * @param {Global[]} globals
 * @param {number[]} times
 * @param {Seek} seek
 */
function globalsView(globals, times, seek) {
  const search = html("input", { type: "search", placeholder: "Search", "aria-label": "search the globals" });
  const table = html("table", { class: "variables" });
  let shown = 0;
  const fill = () => {
    const wanted = globals.filter(([name]) => name.toLowerCase().includes(search.value.trim().toLowerCase()));
    const now = wanted.map(([name, changes]) => ({ name, change: changes[lastUntil(changes, shown, ([from]) => from)] }));
    now.sort((a, b) => b.change[0] - a.change[0]);
    const rows = now.slice(0, GLOBALS_LISTED).map(({ name, change: [frame, value] }) => {
      const since = frame > 0 ? button({}, [`${(times[frame] / 1000).toFixed(1)}\u00a0s`], () => seek(times[frame])) : "the start";
      return html("tr", {}, [name, value, since].map((cell) => html("td", {}, [cell])));
    });
    const more = now.length > rows.length ? [html("caption", {}, [`${rows.length} of ${now.length}; search for the others`])] : [];
    table.replaceChildren(...more, html("tr", {}, ["name", "value", "since"].map((name) => html("th", {}, [name]))), ...rows);
  };
  search.addEventListener("input", fill);
  /** @param {Cursor} cursor */
  const show = ({ frame }) => {
    shown = frame;
    fill();
  };
  return { nodes: [search, html("div", { class: "scroll" }, [table])], show };
}

/**
 * @param {Program} program
 * @param {number[]} times
 * @param {Seek} seek
 */
function programView(program, times, seek) {
  const views = [{ name: "Source", ...sourceView(program) }, { name: "Globals", ...globalsView(program.globals, times, seek) }];
  const [header, node] = [html("header"), html("section", { class: "pane" })];
  let chosen = views[0];
  /** @type {Cursor} */
  let last = { time: 0, frame: 0 };
  /** @param {Cursor} cursor */
  const show = (cursor) => chosen.show((last = cursor));
  /** @param {typeof chosen} view */
  const choose = (view) => {
    chosen = view;
    for (const [index, tab] of tabs.entries()) tab.setAttribute("aria-pressed", String(views[index] === view));
    node.replaceChildren(header, ...view.nodes);
  };
  const tabs = views.map((view) =>
    button({}, [view.name], () => {
      choose(view);
      show(last);
    }),
  );
  header.append(...(program.globals.length > 0 ? tabs : [html("b", {}, ["Source"])]));
  choose(chosen);
  return { node, show };
}
