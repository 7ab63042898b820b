// The picture: one scene at a time, with zoom, pan and fit.

function makeStage() {
  const node = byId("stage");
  const { form } = data.stage;
  let { scenes } = data.stage;
  const drawnScenes = new Map();
  const self = { scene: -1, scale: 1, onView: [], onScene: [], onPoint: null, onArrow: null };
  let [middleX, middleY] = [0, 0];
  let isFitted = true;

  byId("figure").hidden = !scenes.length;

  // A map has a second set of scenes, which give nothing away.
  self.use = ({ scenes: others, legend, notes = [] }) => {
    fill(byId("legend"), [
      ...notes.map((note) => html("p", {}, note)),
      ...legend.map(([label, swatch]) => html("span", {}, framedShape(swatch, 0), label)),
    ]);
    const scene = self.scene < 0 ? (data.stage.first ?? 0) : self.scene;
    scenes = others;
    self.scene = -1;
    if (scenes.length) self.show(scene);
  };

  function fittingScale() {
    const [width, height] = sizeOf(scenes[self.scene]);
    const room = (side) => Math.max(1, side - 24);
    return Math.min(
      room(node.clientWidth) / width,
      room(node.clientHeight) / height,
      form === "map" ? 3 : 1.6,
    );
  }

  function apply() {
    const [right, bottom] = sizeOf(scenes[self.scene]);
    const [width, height] = [node.clientWidth / self.scale, node.clientHeight / self.scale];
    // The view leaves the scene by no more than a margin.
    const within = (middle, side, view) => {
      const reach = Math.max(0, (side - view) / 2 + 12 / self.scale);
      return side / 2 + Math.max(-reach, Math.min(reach, middle - side / 2));
    };
    [middleX, middleY] = [within(middleX, right, width), within(middleY, bottom, height)];
    node.setAttribute(
      "viewBox",
      `${middleX - width / 2} ${middleY - height / 2} ${width} ${height}`,
    );
    node.classList.toggle("zoomed", !isFitted);
    self.onView.forEach((listener) => listener());
  }

  self.fit = () => {
    [middleX, middleY] = sizeOf(scenes[self.scene]).map((side) => side / 2);
    [self.scale, isFitted] = [fittingScale(), true];
    apply();
  };

  self.zoom = (factor, [x, y] = [middleX, middleY]) => {
    const scale = Math.min(8, self.scale * factor);
    if (scale <= fittingScale()) return self.fit();
    middleX = x + ((middleX - x) * self.scale) / scale;
    middleY = y + ((middleY - y) * self.scale) / scale;
    [self.scale, isFitted] = [scale, false];
    apply();
  };

  function pan(right, down) {
    if (isFitted) return;
    middleX += right / self.scale;
    middleY += down / self.scale;
    apply();
  }

  // The view moves only when the point comes near its edge.
  self.follow = (x, y) => {
    self.focus = [x, y];
    if (isFitted) return;
    const isFar = (gap, side) => Math.abs(gap) * self.scale > 0.38 * side;
    if (isFar(x - middleX, node.clientWidth)) middleX = x;
    if (isFar(y - middleY, node.clientHeight)) middleY = y;
    apply();
  };

  self.show = (scene) => {
    if (scene === self.scene) return;
    self.scene = scene;
    const shape = scenes[scene];
    if (!drawnScenes.has(shape)) drawnScenes.set(shape, drawn(shape));
    byId("scene").replaceChildren(drawnScenes.get(shape));
    if (isFitted) self.fit();
    self.onScene.forEach((listener) => listener());
  };

  const { slices = [], depth } = data.stage;
  const chooser = fill(
    byId("slice"),
    slices.map((slice) => html("option", {}, `${slice + 1} of ${depth}`)),
  );
  const showSlice = () => (chooser.selectedIndex = self.scene);
  chooser.onchange = () => self.show(chooser.selectedIndex);
  // In a game the arrow keys are for moves, so the list gives them up once it has been used.
  listen(chooser, "change", () => isPlaying() && chooser.blur());
  self.onScene.push(showSlice);
  listen(window, "pageshow", showSlice);
  byId("slice-label").hidden = slices.length < 2;

  self.use(data.stage);
  if (!scenes.length) return self;
  listenToPointers(node, self, pan);
  byId("zoom-in").onclick = () => self.zoom(1.6);
  byId("zoom-out").onclick = () => self.zoom(1 / 1.6);
  byId("fit").onclick = self.fit;
  const resizing = new ResizeObserver(() => (isFitted ? self.fit() : apply()));
  resizing.observe(node);
  lifetime.signal.addEventListener("abort", () => resizing.disconnect());
  return self;
}

let stage = makeStage();
