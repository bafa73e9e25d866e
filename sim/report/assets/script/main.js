// Shows what the address names: the overview, a scenario in it, or a run.

/** How many links to seeds are added at a time. */
const SEEDS_AT_ONCE = 1000;

const sections = [...document.querySelectorAll("details.scenario")].filter((node) => node instanceof HTMLDetailsElement);
const [overview, runPage] = document.querySelectorAll("main");
const overviewTitle = document.title;
let overviewScroll = 0;

/** @type {(index: number) => Promise<Scenario>} */
const loadScenario = async (index) => ({ ...(await unpack(`scenario-${index}`)), name: sections[index].dataset.name });

/** @type {(scenario: Scenario, title: string, runs: number[], passed: boolean) => Children} */
function seedLinks(scenario, title, runs, passed) {
  const box = html("div", { class: "seeds" });
  const addFrom = (/** @type {number} */ start) => {
    for (const run of runs.slice(start, start + SEEDS_AT_ONCE)) {
      box.append(html("a", { class: passed ? "passed" : "failed", href: linkTo(scenario, run) }, [seedOf(scenario, run)]));
    }
    const more = button({}, ["More"], () => {
      more.remove();
      addFrom(start + SEEDS_AT_ONCE);
    });
    if (start + SEEDS_AT_ONCE < runs.length) box.append(more);
  };
  addFrom(0);
  const count = `${runs.length} ${runs.length === 1 ? "seed" : "seeds"}`;
  return runs.length > 0 ? [html("h4", {}, words(`${title}: ${count}`)), box] : [];
}

/**
 * A scenario's seeds are listed when it is first opened, so that a long report loads at once.
 * @param {number} index
 */
async function listSeeds(index) {
  const box = sections[index].querySelector(".runs");
  if (!sections[index].open || !box || box.hasChildNodes()) return;
  const scenario = await loadScenario(index);
  const failed = new Set(scenario.kinds.flatMap((kind) => kind.runs));
  const passed = [...Array(scenario.count).keys()].filter((run) => !failed.has(run));
  box.replaceChildren(
    ...scenario.kinds.flatMap((kind) => seedLinks(scenario, `✗ ${kind.name}`, kind.runs, false)),
    ...seedLinks(scenario, "✓ passed", passed, true),
    ...(scenario.count > 1 && scenario.scan_times.length > 0 ? histogram(scenario.scan_times) : []),
  );
}

/** @type {(nodes: Children, title: string) => void} */
function showPage(nodes, title) {
  if (!overview.hidden) overviewScroll = scrollY;
  runPage.replaceChildren(...nodes);
  [overview.hidden, runPage.hidden, document.title, document.onkeydown] = [true, false, title, null];
  scrollTo(0, 0);
}

/** @type {(index: number, seed: string, time: number) => Promise<void>} */
async function showRun(index, seed, time) {
  const address = location.hash;
  const scenario = index >= 0 && /^\d+$/.test(seed) ? await loadScenario(index) : null;
  const number = scenario ? Number(BigInt(seed) - BigInt(scenario.first_seed)) : -1;
  if (!scenario || number < 0 || number >= scenario.count) {
    const back = html("a", { href: "#" }, ["the overview"]);
    return showPage([html("p", {}, ["The link names a run that is not on this page. Go to ", back, "."])], overviewTitle);
  }
  /** @type {Run} */
  const run = (await unpack(`runs-${index}-${Math.floor(number / scenario.batch)}`))[number % scenario.batch];
  const kind = scenario.kinds.find(({ runs }) => runs.includes(number));
  const replay = kind?.replay && kind.runs[0] === number ? await unpack(kind.replay) : null;
  // The user may have gone on while that was unpacked.
  if (location.hash !== address) return;
  /** @param {number | undefined} rest */
  const remember = (rest) =>
    history.replaceState(null, "", linkTo(scenario, number) + (rest === undefined ? "" : `&t=${rest / 1000}`));
  const player = replay && playerView(replay, scenario.board, run, remember);
  const cause = player?.node ?? (kind ? unwatchedView(scenario, run, kind) : "");
  const stage = html("div", { class: "stage" }, [runHeader(scenario, number, run, kind), cause]);
  showPage([stage, factsView(scenario.board, run)], `${run.verdict}: ${scenario.name}, seed ${seed}`);
  player?.start(time);
  document.onkeydown = player?.onKey ?? null;
}

function route() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const [index, seed] = [sections.findIndex((node) => node.dataset.name === wanted.get("scenario")), wanted.get("seed")];
  if (seed !== null) return void showRun(index, seed, Math.round(1000 * parseFloat(wanted.get("t") ?? "")));
  runPage.replaceChildren();
  [overview.hidden, runPage.hidden, document.title, document.onkeydown] = [false, true, overviewTitle, null];
  if (index < 0) return scrollTo(0, overviewScroll);
  sections[index].open = true;
  sections[index].scrollIntoView();
}

document.documentElement.classList.add("has-script");
for (const [index, section] of sections.entries()) {
  section.addEventListener("toggle", () => listSeeds(index));
  listSeeds(index);
}
addEventListener("hashchange", route);
route();
