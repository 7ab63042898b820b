// A network's nodes, names and line widths, which keep their size on the screen at any zoom.

if (data.links) {
  const [NAME_SIZE, LONGEST_NAME, MOST_NAMES] = [11, 28, 150];
  const { names, points, byImportance, radius } = data.links;
  const dots = svg("path", {
    class: "thin",
    stroke: INK,
    d: points.map((at) => `M${at}h0`).join(""),
  });
  const labels = svg("g", { id: "names" });
  byId("overlay").prepend(dots, labels);

  const ruler = html("canvas").getContext("2d");
  ruler.font = `${NAME_SIZE}px ${getComputedStyle(byId("stage")).fontFamily}`;

  const texts = shortenedApart(names, LONGEST_NAME);
  let route = []; // the nodes of the chosen path

  // Whether a name's box, given by its middle and half its width and height, lies on the route.
  function coversRoute(middle, line, half, halfHeight) {
    return route.slice(1).some((node, at) => {
      const [[x1, y1], [x2, y2]] = [points[route[at]], points[node]];
      const isApart = (one, other, centre, reach) =>
        Math.min(one, other) > centre + reach || Math.max(one, other) < centre - reach;
      if (isApart(x1, x2, middle, half) || isApart(y1, y2, line, halfHeight)) return false;
      // Otherwise the link misses the box only if all of the box lies to one side of it.
      const offset = Math.abs((x2 - x1) * (line - y1) - (y2 - y1) * (middle - x1));
      return offset <= Math.abs(x2 - x1) * halfHeight + Math.abs(y2 - y1) * half;
    });
  }

  // Each name goes above its node, and within the view, unless a more important one is there.
  // The route's own come first, its ends before all, and no other name may lie on the route.
  function drawNames() {
    const view = byId("stage").viewBox.baseVal;
    const size = NAME_SIZE / stage.scale;
    const placed = [];
    const clamped = (value, least, most) => Math.max(least, Math.min(most, value));
    const stops = new Set([...route.slice(-1), ...route]);
    for (const node of new Set([...stops, ...byImportance])) {
      const [x, y] = points[node];
      const isInView =
        x >= view.x && x <= view.x + view.width && y >= view.y && y <= view.y + view.height;
      if (!isInView) continue;
      const text = texts[node];
      const half = (ruler.measureText(text).width / 2 + 3) / stage.scale;
      const middle = clamped(x, view.x + half, view.x + view.width - half);
      const line = Math.max(y - 1.2 * size, view.y + size);
      const overlaps = (other) =>
        Math.abs(other.middle - middle) < other.half + half &&
        Math.abs(other.line - line) < 1.4 * size;
      const isFree = stops.has(node) || !coversRoute(middle, line, half, 0.7 * size);
      if (isFree && !placed.some(overlaps)) placed.push({ text, middle, line, half });
      if (placed.length === MOST_NAMES) break;
    }
    labels.setAttribute("stroke-width", size / 4);
    fill(
      labels,
      placed.map(({ text, middle, line }) => DRAW.Text(middle, line, text, size, INK, true)),
    );
  }

  stage.onRoute = (nodes) => {
    route = nodes;
    drawNames();
  };

  // Lines grow thinner as the map shrinks, or their lanes would merge. The legend's do the same.
  function setWidths() {
    const share = Math.min(1, Math.max(0.5, stage.scale));
    for (const line of document.querySelectorAll("#scene path, #legend path")) {
      line.dataset.width ??= line.getAttribute("stroke-width");
      line.classList.add("thin");
      line.setAttribute("stroke-width", share * line.dataset.width);
    }
    dots.setAttribute("stroke-width", 2 * radius * share);
  }

  for (const draw of [drawNames, setWidths]) {
    stage.onView.push(draw);
    draw();
  }
}
