// A map's slices, and what there is to say of the cell that is pointed at.

if (data.cells) {
  const MOST_FORCED = 2000;
  const { shape: [depth, rows, columns], names, edits, forced } = data.cells;
  const { side, slices } = data.stage;
  const kinds = unpacked(data.cells.kinds);
  const through = new Map(data.cells.crossed.map((cell, at) => [cell, data.cells.through[at]]));
  const total = BigInt(data.walks?.count ?? 0);
  const cursor = svg("rect", { class: "thin", width: side, height: side, stroke: "#1f2430", "stroke-width": 3, visibility: "hidden" });
  const outcomes = Object.entries(edits?.actions ?? {}).map(([action, flat]) => {
    const byCell = new Map();
    for (let at = 0; at < flat.length; at += 2) byCell.set(flat[at], flat[at + 1]);
    return [action, byCell];
  });
  let chosen = null;

  const partsOf = (cell) => [Math.floor(cell / columns / rows), Math.floor(cell / columns) % rows, cell % columns];
  const nameOf = (cell) => partsOf(cell).slice(depth > 1 ? 0 : 1).map((part) => part + 1).join(",");

  function shareOf(cell) {
    const paths = through.get(cell) ?? "0";
    if (typeof paths === "number") return `About ${(100 * paths).toPrecision(4)}% of the paths cross it.`;
    const percent = Number((BigInt(paths) * 1000000n) / total) / 10000;
    return `${grouped(BigInt(paths))} of ${counted(total, data.walks.noun)} (${percent || paths === "0" ? percent : "under 0.0001"}%).`;
  }

  function editsOf(cell) {
    if (!edits) return data.walks || data.notices.length ? ["This map is too large for the page to have its edits."] : [];
    const lines = outcomes.filter(([, byCell]) => byCell.has(cell)).map(([action, byCell]) => {
      const [length, count] = edits.outcomes[byCell.get(cell)] ?? [edits.length, total - BigInt(through.get(cell))];
      const result = length === null ? "no path" : `length ${length}, ${counted(BigInt(count), "shortest path")}`;
      return `${action[0].toUpperCase()}${action.slice(1)} it: ${result}.`;
    });
    return lines.length ? lines : ["No edit of it changes the length or the count."];
  }

  function choose(cell) {
    const [slice, row, column] = partsOf((chosen = cell));
    stage.show(slices.indexOf(slice));
    filled(cursor, { x: column * side, y: row * side, visibility: "visible" }, []);
    const place = `${depth > 1 ? `Slice ${slice + 1}, row` : "Row"} ${row + 1}, column ${column + 1}: ${names[kinds[cell]]}`;
    const lines = [...(total ? [shareOf(cell)] : []), ...editsOf(cell)];
    fill(byId("cell"), [html("strong", {}, place), ...lines.map((line) => html("p", {}, line))]);
  }

  function goTo(cell) {
    const [, row, column] = partsOf(cell);
    choose(cell);
    stage.follow((column + 0.5) * side, (row + 0.5) * side);
  }

  const cellAt = (row, column) => (slices[stage.scene] * rows + row) * columns + column;
  stage.onPoint = (x, y) => {
    const [row, column] = [Math.floor(y / side), Math.floor(x / side)];
    if (row >= 0 && row < rows && column >= 0 && column < columns) choose(cellAt(row, column));
  };
  stage.onArrow = (right, down) => {
    const [x, y] = stage.focus ?? [0, 0];
    const [, row, column] = chosen === null ? [0, Math.floor(y / side), Math.floor(x / side)] : partsOf(chosen);
    const within = (at, size) => Math.max(0, Math.min(size - 1, at));
    goTo(cellAt(within(row + down, rows), within(column + right, columns)));
  };

  const chooser = fill(byId("slice"), slices.map((slice) => html("option", {}, `${slice + 1} of ${depth}`)));
  const showSlice = () => {
    chooser.selectedIndex = stage.scene;
    cursor.setAttribute("visibility", chosen !== null && partsOf(chosen)[0] === slices[stage.scene] ? "visible" : "hidden");
  };
  chooser.onchange = () => stage.show(chooser.selectedIndex);
  stage.onScene.push(showSlice);
  addEventListener("pageshow", showSlice);
  showSlice();
  byId("slice-label").hidden = slices.length < 2;
  byId("overlay").append(cursor);
  byId("cell-panel").hidden = false;
  fill(byId("cell"), [html("p", { class: "quiet" }, "Point at a cell or tap it. With the picture in focus, the arrow keys move among cells.")]);

  const list = byId("forced");
  list.hidden = !forced.length;
  list.firstChild.append(`${counted(forced.length, "cell")} on every path`);
  list.ontoggle = () => fill(list.lastChild, [
    ...forced.slice(0, MOST_FORCED).map((cell) => link(nameOf(cell), () => goTo(cell))),
    forced.length > MOST_FORCED ? "and more: toolkit chokepoints has them all." : "",
  ]);
}
