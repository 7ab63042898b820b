// Draws the payload's shapes, as shapes.svg does for a still picture.

const DRAW = {
  Scene: (width, height, parts, x, y, scale) =>
    svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, parts.map(drawn)),
  Box: (x, y, width, height, fill, stroke, radius) =>
    svg("rect", {
      x,
      y,
      width,
      height,
      fill: fill ?? "none",
      stroke,
      "stroke-width": 1.5,
      rx: stroke && radius,
    }),
  Dot: (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill }),
  Polygon: (outline, fill) => svg("path", { d: `${outline}z`, fill }),
  Lines: (d, stroke, width) =>
    svg("path", {
      d,
      stroke,
      fill: "none",
      "stroke-width": width,
      "stroke-linejoin": "round",
      "stroke-linecap": "round",
    }),
  Text: (x, y, text, size, fill, centred, full) =>
    svg(
      "text",
      { x, y, fill, dy: ".35em", "font-size": size, "text-anchor": centred ? "middle" : "start" },
      text,
      full ? [svg("title", {}, full)] : [],
    ),
  // A pixel for each cell keeps a large map light.
  Cells(x, y, side, width, packed, palette) {
    const numbers = unpacked(packed);
    const pixels = new ImageData(width, numbers.length / width);
    const colours = palette.map((hex) =>
      [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)).concat(255),
    );
    numbers.forEach((number, at) => pixels.data.set(colours[number], 4 * at));
    const canvas = html("canvas", { width, height: pixels.height });
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    return svg("image", {
      x,
      y,
      width: width * side,
      height: pixels.height * side,
      href: canvas.toDataURL(),
    });
  },
};

function drawn(number) {
  const [name, ...fields] = data.shapes[number];
  return DRAW[name](...fields);
}

const sizeOf = (scene) => data.shapes[scene].slice(1, 3);

function framedShape(scene, margin, label) {
  const [width, height] = sizeOf(scene).map((side) => side + 2 * margin);
  const named = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return svg(
    "svg",
    { width, height, viewBox: `${-margin} ${-margin} ${width} ${height}`, ...named },
    drawn(scene),
  );
}
