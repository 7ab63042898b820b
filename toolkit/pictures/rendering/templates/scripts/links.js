// The figures of a network's nodes and links: the one that is pointed at, and the busiest.

if (data.links) {
  const [NEAR_A_NODE, NEAR_A_LINK] = [10, 20]; // in pixels of the screen
  const { names, points, ends, runs, ofNodes, ofLinks, busiest, overloaded } = data.links;
  const ring = svg("path", {
    id: "ring",
    class: "thin",
    stroke: INK,
    "stroke-width": 11,
    opacity: 0.45,
  });
  byId("overlay").prepend(ring);
  let pinned = null; // the outline of what was clicked

  function gapTo([x1, y1, x2, y2], x, y) {
    const [right, down] = [x2 - x1, y2 - y1];
    const share = ((x - x1) * right + (y - y1) * down) / (right ** 2 + down ** 2 || 1);
    const along = Math.max(0, Math.min(1, share));
    return Math.hypot(x1 + along * right - x, y1 + along * down - y);
  }

  const nameOfLink = (edge) =>
    joined(
      ends[edge].map((node) => names[node]),
      " to ",
    );

  function described(title, figures, at) {
    const known = figures.filter(([, values]) => values[at] !== null);
    return [
      html("p", {}, html("b", {}, title)),
      html("p", {}, known.map(([name, values]) => `${name} ${values[at]}`).join(", ")),
    ];
  }

  // A click pins what it is on, until that is clicked again.
  function tell(outline, parts, isClick, node = "") {
    if (pinned && !isClick) return;
    pinned = isClick && pinned !== outline ? outline : null;
    ring.setAttribute("d", outline);
    byId("cell-title").textContent = `Node or link${pinned ? ": pinned until clicked again" : ""}`;
    byId("node").value = node;
    answer(parts, isClick);
  }

  function askNode(node, isClick, more = []) {
    const parts = [...described([isolated(names[node])], ofNodes, node), ...more];
    tell(`M${points[node]}h0`, parts, isClick, node);
  }

  function askLinks(edges, isClick) {
    const run = runs[edges[0]];
    const parts = edges.flatMap((edge) => described(nameOfLink(edge), ofLinks, edge));
    tell(`M${run.slice(0, 2)}L${run.slice(2)}`, parts, isClick);
  }

  // Without loads, the two directions and any parallel links lie on one line, and answer together.
  stage.onPoint = (x, y, isClick) => {
    const toNode = (node) => Math.hypot(points[node][0] - x, points[node][1] - y);
    const [node] = leastBy([...points.keys()], toNode);
    if (toNode(node) * stage.scale < NEAR_A_NODE) return askNode(node, isClick);
    const toLink = (edge) => Math.round(100 * gapTo(runs[edge], x, y)) / 100;
    const edges = leastBy([...runs.keys()], toLink);
    if (edges.length && toLink(edges[0]) * stage.scale <= NEAR_A_LINK) askLinks(edges, isClick);
  };

  function goToNode(node) {
    const leaving = [...ends.keys()].filter((edge) => ends[edge][0] === node);
    const title = (edge) => ["To ", isolated(names[ends[edge][1]])];
    pinned = null;
    askNode(
      node,
      true,
      leaving.flatMap((edge) => described(title(edge), ofLinks, edge)),
    );
    stage.follow(...points[node]);
  }

  function goToLink(edge) {
    const [x1, y1, x2, y2] = runs[edge];
    askLinks([edge], true);
    stage.follow((x1 + x2) / 2, (y1 + y2) / 2);
    bringIntoSight(ring);
  }

  const figures = Object.fromEntries(ofLinks);
  const overloads = new Set(overloaded);
  function rankedLink(edge) {
    const used = figures.utilisation?.[edge];
    const isOver = overloads.has(edge);
    return html(
      "li",
      { class: isOver ? "overloaded" : null },
      link(nameOfLink(edge), () => goToLink(edge)),
      `: load ${figures.load[edge]}`,
      used ? `, utilisation ${used}` : overloaded ? ", no capacity given" : "",
      isOver ? html("strong", {}, " over capacity") : "",
    );
  }
  const over = overloaded ? `; ${grouped(overloaded.length)} over capacity` : "";
  const title = `${counted(busiest.length, "loaded link")}, the busiest first${over}`;
  rankedList(byId("busiest"), title, busiest, rankedLink);

  const { compare } = new Intl.Collator("en", { numeric: true });
  const inOrder = [...names.keys()].sort((one, other) => compare(names[one], names[other]));
  const options = inOrder.map((node) => html("option", { value: node }, names[node]));
  const onchange = ({ target }) => goToNode(Number(target.value));
  const prompt = html("option", { hidden: "", value: "" }, "Choose a node");
  byId("cell").before(
    html("select", { id: "node", "aria-label": "Node", onchange }, prompt, options),
  );
  byId("cell-title").textContent = "Node or link";
  answer([html("p", { class: "quiet" }, "Point at a node or a link, or click it to pin it.")]);
}
