// The figures of a network's node or link that is pointed at.

if (data.links) {
  const { names, points, ends, runs, ofNodes, ofLinks } = data.links;
  const ring = svg("path", { class: "thin", stroke: "#1f2430", "stroke-width": 9, opacity: 0.45 });
  byId("overlay").append(ring);

  function gapTo([x1, y1, x2, y2], x, y) {
    const [right, down] = [x2 - x1, y2 - y1];
    const along = Math.max(0, Math.min(1, ((x - x1) * right + (y - y1) * down) / (right ** 2 + down ** 2 || 1)));
    return Math.hypot(x1 + along * right - x, y1 + along * down - y);
  }

  const described = (title, figures, at) => [
    html("p", {}, html("b", {}, title)),
    html("p", {}, figures.filter(([, values]) => values[at] !== null).map(([name, values]) => `${name} ${values[at]}`).join(", ")),
  ];

  function askNode(node, wasAsked) {
    ring.setAttribute("d", `M${points[node]}h0m-3 0h6`);
    answer(described(names[node], ofNodes, node), wasAsked);
  }

  // Without loads, the two directions and any parallel links lie on one line, and answer together.
  stage.onPoint = (x, y, isClick) => {
    const nodeGaps = points.map((point) => Math.hypot(point[0] - x, point[1] - y));
    const linkGaps = runs.map((run) => gapTo(run, x, y));
    const [toNode, toLink] = [nodeGaps, linkGaps].map((gaps) => gaps.reduce((a, b) => Math.min(a, b), Infinity));
    if (toNode * stage.scale < 10) return askNode(nodeGaps.indexOf(toNode), isClick);
    if (toLink * stage.scale > 20) return;
    const found = [...runs.keys()].filter((at) => linkGaps[at] < toLink + 0.01);
    ring.setAttribute("d", `M${runs[found[0]].slice(0, 2)}L${runs[found[0]].slice(2)}`);
    answer(found.flatMap((at) => described(ends[at].map((node) => names[node]).join(" to "), ofLinks, at)), isClick);
  };

  const choose = (event) => {
    const node = Number(event.target.value);
    askNode(node);
    const leaving = [...ends.keys()].filter((at) => ends[at][0] === node);
    byId("cell").append(...leaving.flatMap((at) => described(`To ${names[ends[at][1]]}`, ofLinks, at)));
    stage.follow(...points[node]);
  };
  const options = names.map((name, value) => html("option", { value }, name));
  byId("cell").before(html("select", { id: "node", "aria-label": "Node", onchange: choose }, html("option", { hidden: "" }, "Choose a node"), options));
  byId("cell-title").textContent = "Node or link";
  answer([html("p", { class: "quiet" }, "Point at a node or a link, or tap it.")]);
}
