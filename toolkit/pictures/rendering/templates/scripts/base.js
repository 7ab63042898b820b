// What every panel uses. Users' text enters the document only as text nodes and attributes.

const byId = (id) => document.getElementById(id);

// A pack has a payload for each level. What listens for one level stops when another is opened.
const payloads = document.querySelectorAll(".payload");
let data = JSON.parse(payloads[0].textContent);
let lifetime = new AbortController();

function listen(target, name, handle, options = {}) {
  target.addEventListener(name, handle, { ...options, signal: lifetime.signal });
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat()) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const link = (text, onclick) => html("button", { class: "link", onclick }, text);

function fill(node, children) {
  node.replaceChildren();
  return filled(node, {}, [children]);
}

// A name that is written from right to left would otherwise draw its neighbours into its order.
const isolated = (name) => html("bdi", {}, name);
const joined = (names, separator) =>
  names.flatMap((name, at) => (at ? [separator, isolated(name)] : [isolated(name)]));
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

// Cuts names to about `most` letters. Those that begin alike keep the part where they differ:
// "Central Station, northern platform 2" may become "Central Stat…platform 2".
function shortenedApart(names, most) {
  const cut = (letters, size) =>
    letters.length > size ? `${letters.slice(0, size - 1).join("")}…` : letters.join("");
  const alike = new Map(); // the different names that are cut to each text
  for (const name of names) {
    const text = cut([...name], most);
    alike.set(text, (alike.get(text) ?? new Set()).add(name));
  }
  const texts = new Map();
  for (const [text, group] of alike) {
    const spelled = [...group].map((name) => [...name]);
    const differsAt = spelled[0].findIndex((letter, at) =>
      spelled.some((other) => other[at] !== letter),
    );
    const half = Math.floor(most / 2);
    const from = (differsAt < 0 ? spelled[0].length : differsAt) - Math.floor(half / 2);
    const ends = spelled.map((letters) => cut(letters.slice(from), half));
    [...group].forEach((name, at) => {
      const isTold = ends.indexOf(ends[at]) === ends.lastIndexOf(ends[at]);
      const apart = isTold ? cut(spelled[at], half) + ends[at] : name;
      texts.set(name, group.size === 1 ? text : apart);
    });
  }
  return names.map((name) => texts.get(name));
}

const grouped = (number) => number.toLocaleString("en", { maximumFractionDigits: 5 });
const counted = (number, noun) => `${grouped(number)} ${noun}${number == 1 ? "" : "s"}`;

// A count that may have thousands of digits, in a few.
function brief(count) {
  const digits = String(count);
  return digits.length <= 21
    ? grouped(count)
    : `${digits[0]}.${digits.slice(1, 4)}e+${digits.length - 1}`;
}

function unpacked([size, text]) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[size](bytes.buffer);
}

// Kept with the browser's history entry, so that Back returns to it. Browsers limit how often.
let remembering = null;
function remember(state) {
  clearTimeout(remembering);
  remembering = setTimeout(() => history.replaceState(state, ""), 150);
}

// On a narrow screen, an answer lies over the foot of the page until it is put away.
function raise(panel) {
  panel.classList.add("raised");
  panel.scrollTop = 0;
  panel.querySelector(".close").onclick = () => panel.classList.remove("raised");
}

// Says something of a cell, node or link.
function answer(parts, wasAsked) {
  byId("cell-panel").hidden = false;
  fill(byId("cell"), parts);
  if (wasAsked) raise(byId("cell-panel"));
}

// Gives the keys to a handler, which says whether it took them, unless a control needs them itself.
function onKeys(handle) {
  listen(document, "keydown", (event) => {
    const isTaken =
      event.defaultPrevented || event.target.matches("input:not([type=checkbox]), select, #tree");
    if (!(isTaken || event.altKey || event.ctrlKey || event.metaKey) && handle(event))
      event.preventDefault();
  });
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const isPlaying = () => document.body.classList.contains("playing");

// Where each run begins, from the lengths of all.
function firstsOf(lengths) {
  const firsts = [0];
  lengths.forEach((length, at) => firsts.push(firsts[at] + length));
  return firsts;
}
const between = (first, end) => Array.from({ length: end - first }, (_, at) => first + at);

// The items that have the least of some measure.
function leastBy(items, measure) {
  const least = items.reduce((found, item) => Math.min(found, measure(item)), Infinity);
  return items.filter((item) => measure(item) === least);
}
