// Building elements, and reading the page's data. Text reaches the page only as text nodes.

/**
 * @typedef {Record<string, string | number | boolean>} Attributes
 * @typedef {(Node | string)[]} Children
 */

/**
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Children} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) node.append(child);
  return node;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, children?: Children) => HTMLElementTagNameMap[K]} */
const html = (tag, attributes = {}, children = []) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, children?: Children) => SVGElement} */
const svg = (tag, attributes = {}, children = []) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(attributes: Attributes, children: Children, onClick: () => void) => HTMLButtonElement} */
function button(attributes, children, onClick) {
  const node = html("button", attributes, children);
  node.addEventListener("click", onClick);
  return node;
}

/**
 * Lets a text's lines end only at spaces and after slashes, as the template's filter does. A unit
 * stays with its number.
 * @type {(text: string) => Children}
 */
const words = (text) =>
  text.replace(/(?<=\d) (?=(s|ms|mm|%)(?!\w))/g, "\u00a0").split(/(?<=[ /])|(?= )/).flatMap((part) => [
    part.includes("-") && part.length <= 30 ? html("span", { class: "word" }, [part]) : part,
    ...(part.endsWith("/") ? [html("wbr")] : []),
  ]);

/** @type {(passed: boolean) => HTMLElement} */
const badge = (passed) =>
  html("span", { class: passed ? "badge passed" : "badge failed" }, [passed ? "✓ PASS" : "✗ FAIL"]);

/** @type {(millis: number) => string} */
const seconds = (millis) => `${(millis / 1000).toFixed(3)}\u00a0s`;

/**
 * The index of the last item that is not after `time`, or -1.
 * @type {<T>(items: T[], time: number, timeOf: (item: T) => number) => number}
 */
function lastUntil(items, time, timeOf) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * Marks one child of a scrolling box as current, and brings it into view without moving the page.
 * @type {(box: HTMLElement, child: HTMLElement | undefined) => void}
 */
function makeCurrent(box, child) {
  box.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!child) return;
  child.setAttribute("aria-current", "true");
  const top = child.offsetTop - box.scrollTop;
  if (top < 0 || top + child.offsetHeight > box.clientHeight) {
    box.scrollTop = child.offsetTop - (box.clientHeight - child.offsetHeight) / 2;
  }
}

/** @type {(id: string) => Promise<any>} */
function unpack(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
