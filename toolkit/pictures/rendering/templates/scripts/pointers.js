// What the mouse, fingers and keys do to the picture.

const MAIN_BUTTON = 0;
const MOST_TRAVEL_OF_A_TAP = 6;
const ZOOM_KEYS = { "+": 1.6, "=": 1.6, "-": 1 / 1.6, 0: 1e-9 };

function listenToPointers(node, view, pan) {
  const fingers = new Map();
  let travel = 0;
  let mouse = null;

  const gap = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  function pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(node.getScreenCTM().inverse());
    return [x, y];
  }

  listen(node, "pointerdown", (event) => {
    if (event.button !== MAIN_BUTTON) return;
    fingers.set(event.pointerId, event);
    node.setPointerCapture(event.pointerId);
    travel = 0;
  });

  listen(node, "pointermove", (event) => {
    const before = fingers.get(event.pointerId);
    mouse = event.pointerType === "mouse" ? event : null;
    if (!before) {
      if (!isPlaying()) view.onPoint?.(...pointOf(event), false);
      return;
    }
    fingers.set(event.pointerId, event);
    travel += gap(before, event);
    const other = [...fingers.values()].find((each) => each !== event);
    if (other) view.zoom(gap(event, other) / (gap(before, other) || 1), pointOf(other));
    else pan(before.clientX - event.clientX, before.clientY - event.clientY);
  });

  listen(node, "pointerup", (event) => {
    const wasDown = fingers.delete(event.pointerId);
    if (!wasDown || travel >= MOST_TRAVEL_OF_A_TAP) return;
    const handle = isPlaying() ? view.onTap : view.onPoint;
    handle?.(...pointOf(event), true);
  });
  // A tap is followed by a click, which would land on whatever the tap has raised under the finger.
  listen(node, "touchend", (event) => event.cancelable && event.preventDefault());
  listen(node, "pointercancel", (event) => fingers.delete(event.pointerId));
  listen(node, "pointerleave", () => (mouse = null));

  function zoomByWheel(event) {
    // Until the picture is clicked, the wheel scrolls the page.
    if (!event.ctrlKey && document.activeElement !== node) return;
    event.preventDefault();
    view.zoom(Math.exp(-event.deltaY / 400), pointOf(event));
  }
  listen(node, "wheel", zoomByWheel, { passive: false });

  onKeys((event) => {
    if (event.key in ZOOM_KEYS) {
      view.zoom(ZOOM_KEYS[event.key], mouse ? pointOf(mouse) : undefined);
      return true;
    }
    // Left and right step through a path, if there is one. With Shift, all move about the picture.
    if (!(event.key in ARROWS) || isPlaying()) return false;
    const [right, down] = ARROWS[event.key];
    const isFree = event.target === node && (!data.walks || down);
    if (!event.shiftKey && !isFree) return false;
    if (view.onArrow) view.onArrow(right, down);
    else pan(60 * right, 60 * down);
    return true;
  });
}
