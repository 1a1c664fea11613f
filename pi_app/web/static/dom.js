// Building the page. Text only ever goes in as text, so a name cannot become markup.

export const $ = (selector) => document.querySelector(selector);

export const h = (tag, ...rest) => build(document.createElement(tag), ...rest);

export const svg = (tag, ...rest) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function build(node, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (present(value)) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter(present));
  return node;
}

const present = (value) => value !== false && value !== null && value !== undefined;

// Leaves alone what has not changed, so that neither focus nor a screen reader loses its place.
// Its old handlers stay too, so one must look up whatever its node does not show.
export function fill(parent, ...children) {
  const next = [...h("div", {}, ...children).childNodes];
  const now = parent.childNodes;
  if (next.length === now.length && next.every((node, i) => node.isEqualNode(now[i]))) return;
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...next);
  if (key) parent.querySelector(`[data-key="${key}"]`)?.focus();
}

// A name is isolated, so that a right-to-left one does not reorder the words around it.
export const name = (text) => h("bdi", {}, text);

export const names = (texts, between = ", ") =>
  texts.map((text, i) => [i ? between : "", name(text)]);

export const colour = (seat) => ({ "--seat": `var(--seat-${seat % 12})` });

export const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

export function percent(chance) {
  const whole = Math.round(chance * 100);
  if (whole === 0 && chance > 0) return "<1%";
  return whole === 100 && chance < 1 ? ">99%" : `${whole}%`;
}

const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"]; // These are places on a grid of nine.

export function die(face, state = "") {
  const pips = [...PIPS[face]].map((place) =>
    svg("circle", { cx: 7 + (place % 3) * 7, cy: 7 + Math.floor(place / 3) * 7, r: 2.5 }),
  );
  const label = face ? `${face} ${state}`.trim() : "in hand";
  return svg(
    "svg",
    { viewBox: "0 0 28 28", class: `die ${state}`, role: "img", "aria-label": label },
    svg("rect", { x: 1, y: 1, width: 26, height: 26, rx: 6 }),
    pips,
  );
}
