// The picture: one scene at a time, with zoom, pan and fit.

const stage = (() => {
  const node = byId("stage");
  const { scenes, form } = data.stage;
  const drawnScenes = new Map();
  const self = { scene: -1, scale: 1, onView: [], onScene: [], onPoint: null, onArrow: null };
  let [middleX, middleY, isFitted] = [0, 0, true];

  byId("figure").hidden = !scenes.length;
  fill(byId("legend"), [
    ...data.stage.notes.map((note) => html("p", {}, note)),
    ...data.stage.legend.map(([label, swatch]) => html("span", {}, framedShape(swatch, 0), label)),
  ]);

  function fittingScale() {
    const [width, height] = sizeOf(scenes[self.scene]);
    const room = (side) => Math.max(1, side - 24);
    return Math.min(room(node.clientWidth) / width, room(node.clientHeight) / height, form === "map" ? 3 : 1.6);
  }

  function apply() {
    const [right, bottom] = sizeOf(scenes[self.scene]);
    const [width, height] = [node.clientWidth / self.scale, node.clientHeight / self.scale];
    middleX = Math.max(0, Math.min(right, middleX));
    middleY = Math.max(0, Math.min(bottom, middleY));
    node.setAttribute("viewBox", `${middleX - width / 2} ${middleY - height / 2} ${width} ${height}`);
    node.classList.toggle("zoomed", !isFitted);
    self.onView.forEach((listener) => listener());
  }

  self.fit = () => {
    [middleX, middleY] = sizeOf(scenes[self.scene]).map((side) => side / 2);
    [self.scale, isFitted] = [fittingScale(), true];
    apply();
  };

  self.zoom = (factor, [x, y] = self.focus ?? [middleX, middleY]) => {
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
    if (!drawnScenes.has(scene)) drawnScenes.set(scene, drawn(scenes[scene]));
    byId("scene").replaceChildren(drawnScenes.get((self.scene = scene)));
    if (isFitted) self.fit();
    self.onScene.forEach((listener) => listener());
  };

  if (!scenes.length) return self;

  const pointOf = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(node.getScreenCTM().inverse());
    return [x, y];
  };
  const fingers = new Map();
  let travel = 0;
  node.onpointerdown = (event) => {
    fingers.set(event.pointerId, event);
    node.setPointerCapture(event.pointerId);
    travel = 0;
  };
  node.onpointermove = (event) => {
    const before = fingers.get(event.pointerId);
    if (!before) return self.onPoint?.(...pointOf(event), false);
    fingers.set(event.pointerId, event);
    const gap = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    const other = [...fingers.values()].find((each) => each !== event);
    travel += gap(before, event);
    if (other) self.zoom(gap(event, other) / (gap(before, other) || 1), pointOf(other));
    else pan(before.clientX - event.clientX, before.clientY - event.clientY);
  };
  node.onpointerup = node.onpointercancel = (event) => {
    fingers.delete(event.pointerId);
    if (event.type === "pointerup" && travel < 6) self.onPoint?.(...pointOf(event), true);
  };
  node.addEventListener("wheel", (event) => {
    // Until the picture is clicked, the wheel scrolls the page.
    if (!event.ctrlKey && document.activeElement !== node) return;
    event.preventDefault();
    self.zoom(Math.exp(-event.deltaY / 400), pointOf(event));
  }, { passive: false });
  node.onkeydown = (event) => {
    const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const factor = { "+": 1.6, "=": 1.6, "-": 1 / 1.6, 0: 1e-9 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(arrow || factor)) return;
    event.preventDefault();
    if (factor) self.zoom(factor);
    else if (self.onArrow) self.onArrow(...arrow);
    else pan(60 * arrow[0], 60 * arrow[1]);
  };
  byId("zoom-in").onclick = () => self.zoom(1.6);
  byId("zoom-out").onclick = () => self.zoom(1 / 1.6);
  byId("fit").onclick = self.fit;
  self.show(data.stage.first ?? 0);
  new ResizeObserver(() => (isFitted ? self.fit() : apply())).observe(node);
  return self;
})();
