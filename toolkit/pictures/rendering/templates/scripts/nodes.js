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

  function shortened(name) {
    const letters = [...name];
    return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
  }

  // Each name goes above its node, and within the view, unless a more important one is there.
  function drawNames() {
    const view = byId("stage").viewBox.baseVal;
    const size = NAME_SIZE / stage.scale;
    const placed = [];
    const clamped = (value, least, most) => Math.max(least, Math.min(most, value));
    for (const node of byImportance) {
      const [x, y] = points[node];
      const isInView =
        x >= view.x && x <= view.x + view.width && y >= view.y && y <= view.y + view.height;
      if (!isInView) continue;
      const text = shortened(names[node]);
      const half = (ruler.measureText(text).width / 2 + 3) / stage.scale;
      const middle = clamped(x, view.x + half, view.x + view.width - half);
      const line = Math.max(y - 1.2 * size, view.y + size);
      const overlaps = (other) =>
        Math.abs(other.middle - middle) < other.half + half &&
        Math.abs(other.line - line) < 1.4 * size;
      if (!placed.some(overlaps)) placed.push({ text, middle, line, half });
      if (placed.length === MOST_NAMES) break;
    }
    labels.setAttribute("stroke-width", size / 4);
    fill(
      labels,
      placed.map(({ text, middle, line }) => DRAW.Text(middle, line, text, size, INK, true)),
    );
  }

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
