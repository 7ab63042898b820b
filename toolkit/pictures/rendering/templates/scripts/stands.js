// Shows one state, which is known by its stand: a board, or a point with what has been picked up.

const BLUE = "#0072b2";
const stands = (() => {
  const { form, side, squares, ends = [], items = [] } = data.stage;
  const numbers = data.stage.stands ? unpacked(data.stage.stands) : [];
  const { size: [, columns] = [], firstBoard = [], changing = [0, 1, 2, 3] } = data.stage;
  const self = {};

  // Returns the squares of a board, or else the scene, x, y and what has been picked up.
  self.of = (stand) => {
    const found = [...firstBoard];
    changing.forEach((square, at) => (found[square] = numbers[stand * changing.length + at]));
    return found;
  };

  if (data.stage.goal) {
    byId("goal-panel").append(framedShape(data.stage.goal, 4, "The goal"));
    byId("goal-panel").hidden = false;
  }

  // Draws as pictures/boards.py does. The pieces that have come to a square since `before` are outlined.
  self.drawBoard = (board, before) => {
    const [gap, now, named] = [Math.max(1, Math.floor(side / 18)), board.map((number) => squares[number]), new Set([null])];
    const [boxes, words, inner] = [[], [], side - 2 * gap];
    const arrived = now.map(({ moves, text }, at) => before && moves && text && text !== squares[before[at]].text);
    const moved = new Set(now.filter(({ piece }, at) => arrived[at] && piece !== null).map(({ piece }) => piece));
    const isMarked = (row, column) => column >= 0 && column < columns && (arrived[row * columns + column] || moved.has(now[row * columns + column]?.piece));
    let outline = "";
    now.forEach(({ text, width, fill, piece, corner }, at) => {
      const [row, column] = [Math.floor(at / columns), at % columns];
      const [x, y] = [column * side + gap, row * side + gap];
      const joins = (back) => piece !== null && now[at - back]?.piece === piece;
      const [left, up] = [column && joins(1) ? side : 0, joins(columns) ? side : 0];
      boxes.push(DRAW.Box(x - left, y, inner + left, inner, fill));
      if (up) boxes.push(DRAW.Box(x - left * joins(columns + 1), y - up, inner + left * joins(columns + 1), inner + up, fill));
      if (text && (piece === null || !named.has(piece))) words.push(DRAW.Text(x + inner / 2, y + inner / 2, text, Math.min(0.55 * side, (0.9 * inner) / width), "#1f2430", true));
      if (corner) words.push(DRAW.Text(x + gap, y + 0.14 * side, corner, 0.24 * side, "#4a5261"));
      named.add(piece);
      for (const [right, down] of isMarked(row, column) ? Object.values(ARROWS) : []) {
        if (!isMarked(row + down, column + right)) outline += `M${(column + (right > 0)) * side} ${(row + (down > 0)) * side}${right ? "v" : "h"}${side}`;
      }
    });
    fill(byId("things"), [boxes, words].flat());
    fill(byId("trail"), outline ? [DRAW.Lines(outline, "#1f2430", Math.max(2, side / 9))] : []);
  };

  const marker = svg("circle", { id: "marker", fill: BLUE, stroke: "#fff", "stroke-width": 2.5, "vector-effect": "non-scaling-stroke" });
  let [markerScene, taken] = [null, []];

  // The ends fill their cells, and grow only while those are too small to see.
  function drawThings() {
    const placed = (scale, shift) => ([scene, x, y, shape]) =>
      scene === stage.scene ? svg("g", { transform: `translate(${x - shift} ${y - shift}) scale(${scale})` }, drawn(shape)) : [];
    const left = items.filter((_, item) => !taken.includes(item));
    fill(byId("things"), [...left.flatMap(placed(1, side / 2)), ...ends.flatMap(placed(Math.max(1, 0.8 / stage.scale), 0))]);
    filled(marker, { r: Math.max(6, 7 / stage.scale), visibility: markerScene === stage.scene ? "visible" : "hidden" }, []);
  }

  self.showPoint = (stand) => {
    const [scene, cx, cy, set] = self.of(stand);
    [markerScene, taken] = [scene, data.stage.taken?.[set] ?? []];
    filled(marker, { cx, cy }, []);
    stage.show(scene);
    stage.follow(cx, cy);
    drawThings();
  };

  if (form === "boards") self.drawBoard(self.of(0));
  else if (form !== "none") {
    byId("overlay").append(marker);
    [stage.onView, stage.onScene].forEach((listeners) => listeners.push(drawThings));
    drawThings();
  }
  return self;
})();
