// The list of a replay's events.

/**
 * @param {Replay} replay
 * @param {Seek} seek
 */
function eventsView({ rows, omitted_rows }, seek) {
  const search = html("input", { type: "search", placeholder: "Search", "aria-label": "search the events" });
  const all = html("input", { type: "checkbox" });
  all.checked = rows.length <= 50;
  const list = html("div", { class: "scroll events" });
  /** @type {Row[]} */
  let listed = [];
  /** @type {HTMLElement[]} */
  let nodes = [];
  /** @type {Cursor} */
  let last = { time: 0, frame: 0 };

  /** @type {(cursor: Cursor) => number} */
  const indexAt = ({ time, row }) =>
    row && listed.includes(row) ? listed.indexOf(row) : lastUntil(listed, time, (other) => other.time);
  /** @param {Cursor} cursor */
  const show = (cursor) => {
    last = cursor;
    makeCurrent(list, nodes[indexAt(cursor)]);
  };
  const fill = () => {
    const wanted = search.value.trim().toLowerCase();
    listed = rows.filter((row) => (wanted ? row.text.toLowerCase().includes(wanted) : all.checked || row.rank !== "routine"));
    nodes = listed.map((row) => {
      const text = html("span", {}, words(row.rank in SYMBOLS ? `${SYMBOLS[row.rank]} ${row.text}` : row.text));
      const time = html("span", {}, [(row.time / 1000).toFixed(3)]);
      return button({ class: `row ${row.rank}` }, [time, text], () => seek(row.time, row));
    });
    const notes = [
      listed.length === 0 && "No event matches.",
      omitted_rows > 0 && `This page leaves out ${omitted_rows} events that are far from the failure.`,
    ];
    list.replaceChildren(...notes.flatMap((note) => (note ? html("p", { class: "about" }, [note]) : [])), ...nodes);
    show(last);
  };
  search.addEventListener("input", fill);
  all.addEventListener("input", fill);
  fill();

  /**
   * Goes to the next listed event, or to the one before.
   * @param {1 | -1} direction
   */
  const step = (direction) => {
    const index = indexAt(last);
    const isPast = direction < 0 && listed[index]?.time < last.time;
    const row = listed[isPast ? index : index + direction];
    if (row) seek(row.time, row);
  };
  const label = html("label", { title: "Also list motor commands, readings and sounds" }, [all, " all"]);
  const header = html("header", {}, [html("b", {}, ["Events"]), search, label]);
  return { node: html("section", { class: "pane" }, [header, list]), show, step };
}
