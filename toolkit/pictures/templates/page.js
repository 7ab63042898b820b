"use strict";

const byId = (id) => document.getElementById(id);
const { solutions, tree } = JSON.parse(byId("data").textContent);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// A point is [x, y, panel]. The trail breaks between panels, and panel -1 has none.
function trail(points) {
  const joined = (at) => at > 0 && points[at][2] >= 0 && points[at][2] === points[at - 1][2];
  return points.map(([x, y], at) => `${joined(at) ? "L" : "M"}${x} ${y}`).join("");
}

function setUpPlayer() {
  const [chooser, slider, play] = ["solution", "step", "play"].map(byId);
  const boards = document.querySelectorAll("template");
  let timer = null;

  function show(wanted) {
    const solution = solutions[chooser.selectedIndex];
    const last = solution.moves.length;
    const step = Math.max(0, Math.min(last, wanted));
    Object.assign(slider, { max: last, value: step });
    const move = step ? `Move ${step} of ${last}: ${solution.moves[step - 1]}` : "Start";
    byId("status").textContent = `${move} · ${solution.states[step]}`;
    if (solution.boards) {
      byId("board").replaceChildren(boards[solution.boards[step]].content.cloneNode(true));
    } else if (solution.points) {
      const [cx, cy] = solution.points[step];
      for (const [name, value] of Object.entries({ cx, cy, r: 7 })) {
        byId("marker").setAttribute(name, value);
      }
      byId("trail").setAttribute("d", trail(solution.points.slice(0, step + 1)));
    }
    if (step === last) pause();
  }

  const advance = (moves) => show(Number(slider.value) + moves);

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  }

  play.onclick = () => {
    if (timer) return pause();
    if (slider.value === slider.max) show(0);
    play.textContent = "Pause";
    timer = setInterval(() => advance(1), Math.max(16, Math.min(400, 15000 / slider.max)));
  };
  solutions.forEach((_, at) => chooser.append(element("option", `Solution ${at + 1}`)));
  chooser.onchange = () => show(0);
  slider.oninput = () => advance(0);
  byId("back").onclick = () => advance(-1);
  byId("forward").onclick = () => advance(1);
  document.addEventListener("keydown", (event) => {
    const moves = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (moves && !event.altKey && !event.metaKey) {
      event.preventDefault();
      advance(moves);
    }
  });
  show(0);
}

// Only unfolded teams are in the document, and a large one comes a batch at a time.
function setUpTree() {
  const BATCH = 500;
  const UNFOLDED_LAYERS = 100;
  const tops = [];
  const reports = tree.names.map(() => []);
  tree.parents.forEach((parent, member) => (reports[parent] ?? tops).push(member));
  const route = new Set(tree.route);
  const aboveRoute = new Set();
  for (const member of route) {
    for (let up = tree.parents[member]; up >= 0 && !aboveRoute.has(up); up = tree.parents[up]) {
      aboveRoute.add(up);
    }
  }

  function row(member, layer) {
    const name = element("span", tree.names[member], route.has(member) ? "route" : "");
    const team = reports[member];
    const line = element(team.length ? "summary" : "div", "", team.length ? "" : "leaf");
    line.append(name);
    if (!team.length) return line;
    line.append(element("small", `${team.length.toLocaleString("en")} direct`));
    const fold = element("details");
    fold.append(line);
    const fill = () => fold.childElementCount === 1 && list(fold, team, layer + 1);
    fold.ontoggle = fill;
    fold.open = (layer === 1 && tops.length < 10) || (aboveRoute.has(member) && layer < UNFOLDED_LAYERS);
    if (fold.open) fill();
    return fold;
  }

  function list(container, members, layer) {
    container.append(...members.slice(0, BATCH).map((member) => row(member, layer)));
    if (members.length <= BATCH) return;
    const more = element("button", `${(members.length - BATCH).toLocaleString("en")} more`);
    more.onclick = () => {
      more.remove();
      list(container, members.slice(BATCH), layer);
    };
    container.append(more);
  }

  list(byId("tree"), tops, 1);
}

if (solutions.length) setUpPlayer();
if (tree) setUpTree();
