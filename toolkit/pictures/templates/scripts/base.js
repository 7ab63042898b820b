// What every panel uses. Users' text enters the document only as text nodes and attributes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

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
const fill = (node, children) => filled((node.replaceChildren(), node), {}, [children]);

const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number == 1 ? "" : "s"}`;

// A count that may have thousands of digits, in a few.
function brief(count) {
  const digits = String(count);
  return digits.length <= 21 ? grouped(count) : `${digits[0]}.${digits.slice(1, 4)}e+${digits.length - 1}`;
}

function unpacked([size, text]) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return size === 1 ? bytes : new Uint32Array(bytes.buffer);
}

// Kept with the browser's history entry, so that Back returns to it. Browsers limit how often.
let remembering = null;
function remember(state) {
  clearTimeout(remembering);
  remembering = setTimeout(() => history.replaceState(state, ""), 150);
}

// Says something of the cell, node or link that was asked about.
function answer(parts) {
  byId("cell-panel").hidden = false;
  fill(byId("cell"), parts);
}
