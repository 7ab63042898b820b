// Shows the snapshot of one state: a board, or a point with what has been picked up.

function makeSnapshots() {
  const { form, side, ends = [], items = [] } = data.stage;
  const { firstBoard = [], changing = [0, 1, 2, 3] } = data.stage;
  const numbers = data.stage.snapshots ? unpacked(data.stage.snapshots) : [];
  const self = {};

  // Returns the squares of a board, or else the scene, x, y and what has been picked up.
  self.of = (snapshot) => {
    const found = [...firstBoard];
    changing.forEach((square, at) => (found[square] = numbers[snapshot * changing.length + at]));
    return found;
  };

  // The goal stands beside the board on a wide screen, and above it on a narrow one.
  for (const panel of document.querySelectorAll(".goal")) {
    panel.hidden = !data.stage.goal;
    if (data.stage.goal) fill(panel.lastElementChild, [framedShape(data.stage.goal, 4, "The goal")]);
  }

  const marker = svg("circle", {
    id: "marker",
    fill: BLUE,
    stroke: "#fff",
    "stroke-width": 2.5,
    "vector-effect": "non-scaling-stroke",
  });
  let markerScene = null;
  let taken = [];

  // The ends fill their cells, and grow only while those are too small to see.
  function drawThings() {
    const placed =
      (scale, shift) =>
      ([scene, x, y, shape]) =>
        scene === stage.scene
          ? svg(
              "g",
              { transform: `translate(${x - shift} ${y - shift}) scale(${scale})` },
              drawn(shape),
            )
          : [];
    const left = items.filter((_, item) => !taken.includes(item));
    fill(byId("things"), [
      ...left.flatMap(placed(1, side / 2)),
      ...ends.flatMap(placed(Math.max(1, 0.8 / stage.scale), 0)),
    ]);
    filled(
      marker,
      {
        r: Math.max(form === "network map" ? 0 : 6, 7 / stage.scale),
        visibility: markerScene === stage.scene ? "visible" : "hidden",
      },
      [],
    );
  }

  self.showPoint = (snapshot) => {
    const [scene, cx, cy, set] = self.of(snapshot);
    markerScene = scene;
    taken = data.stage.taken?.[set] ?? [];
    filled(marker, { cx, cy }, []);
    stage.show(scene);
    stage.follow(cx, cy);
    drawThings();
  };

  if (form === "boards") drawBoard(self.of(0), []);
  else if (form !== "none") {
    byId("overlay").append(marker);
    stage.onView.push(drawThings);
    stage.onScene.push(drawThings);
    drawThings();
  }
  return self;
}

let snapshots = makeSnapshots();
