// Bar charts of scan times.

/** @typedef {{label: string, value: number, tip: string, chosen?: boolean}} Bar */

/**
 * The smallest round step (1, 2 or 5 times a power of ten) that reaches `most` in `steps` steps.
 * @type {(most: number, steps: number) => number}
 */
function roundStep(most, steps) {
  const least = Math.max(most / steps, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @type {(title: string, bars: Bar[]) => Children} */
function chart(title, bars) {
  const [left, width, height] = [44, 330, 90];
  const most = Math.max(...bars.map((bar) => bar.value), 1);
  const step = roundStep(most, 4);
  const top = Math.ceil(most / step) * step;
  const shapes = [];
  for (let value = 0; value <= top; value += step) {
    const y = height * (1 - value / top);
    shapes.push(svg("line", { class: "grid", x1: left, x2: left + width, y1: y, y2: y }));
    shapes.push(svg("text", { class: "label", x: left / 2, y, "font-size": 11 }, [String(value)]));
  }
  const pitch = width / Math.max(bars.length, 6);
  for (const [n, { label, value, tip, chosen }] of bars.entries()) {
    const [x, tall] = [left + pitch * n, (height * value) / top];
    const bar = { x: x + pitch * 0.1, y: height - tall, width: pitch * 0.8, height: tall };
    shapes.push(svg("rect", { class: chosen ? "bar chosen" : "bar", ...bar }, [svg("title", {}, [tip])]));
    if (n % Math.ceil(bars.length / 10) === 0) {
      shapes.push(svg("text", { class: "label", x: x + pitch / 2, y: height + 12, "font-size": 11 }, [label]));
    }
  }
  const viewBox = `0 -8 ${left + width + 12} ${height + 30}`;
  return [html("h4", {}, [title]), svg("svg", { class: "chart drawn", role: "img", "aria-label": title, viewBox }, shapes)];
}

/** @param {[tenths: number, count: number][]} times */
function histogram(times) {
  const longest = times.at(-1)?.[0] ?? 0;
  const step = roundStep(longest, 20);
  const bars = Array.from({ length: Math.floor(longest / step) + 1 }, (_, bin) => {
    const inBin = times.filter(([tenths]) => Math.floor(tenths / step) === bin);
    const value = inBin.reduce((sum, [, count]) => sum + count, 0);
    const [from, to] = [bin, bin + 1].map((edge) => String((edge * step) / 10));
    return { label: from, value, tip: `${value} scans took ${from} to ${to} s` };
  });
  return chart("Scans of all the seeds, by the seconds that they took", bars);
}
