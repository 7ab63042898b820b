// A map's slices, and what there is to say of the cell that is pointed at.

if (data.cells) {
  const MOST_FORCED = 2000;
  const {
    shape: [depth, rows, columns],
    names,
    edits,
    forced,
  } = data.cells;
  const { side, slices } = data.stage;
  const kinds = unpacked(data.cells.kinds);
  const through = new Map(data.cells.crossed.map((cell, at) => [cell, data.cells.through[at]]));
  const total = BigInt(data.walks?.count ?? 0);
  const cursor = svg("rect", {
    class: "thin answer",
    width: side,
    height: side,
    stroke: "#1f2430",
    "stroke-width": 3,
    visibility: "hidden",
  });
  const [passed, traps, untried] = [
    data.cells.passed,
    data.cells.traps,
    edits ? unpacked(edits.untried) : [],
  ].map((cells) => new Set(cells));
  // Each edit is four numbers: its cell, its action, its shade and its outcome.
  const ranked = edits ? unpacked(edits.ranked) : [];
  const everyEdit = between(0, ranked.length / 4).map((rank) => 4 * rank);
  let chosen = null;
  let isPinned = false;

  const partsOf = (cell) => [
    Math.floor(cell / columns / rows),
    Math.floor(cell / columns) % rows,
    cell % columns,
  ];
  const nameOf = (cell) =>
    partsOf(cell)
      .slice(depth > 1 ? 0 : 1)
      .map((part) => part + 1)
      .join(",");

  function shareOf(cell) {
    const paths = through.get(cell) ?? "0";
    if (typeof paths === "number")
      return `About ${(100 * paths).toPrecision(4)}% of the paths cross it.`;
    const percent = Number((BigInt(paths) * 1000000n) / total) / 10000;
    const share = percent || paths === "0" ? percent : "under 0.0001";
    return `${grouped(BigInt(paths))} of ${counted(total, data.walks.noun)} (${share}%).`;
  }

  function effectOf(edit) {
    const [length, count] = edits.outcomes[ranked[edit + 3] - 1] ?? [
      edits.length,
      total - BigInt(through.get(ranked[edit])),
    ];
    return outcomeText(length, count);
  }
  const actionOf = (edit) => capitalised(edits.actions[ranked[edit + 1]]);

  function editsOf(cell) {
    if (!edits)
      return data.walks || data.notices.length
        ? ["The page does not have this map's edits. Try toolkit edits."]
        : [];
    if (untried.has(cell))
      return ["Edits leave the ends and the game's tiles as they are, so none was tried here."];
    const lines = everyEdit
      .filter((edit) => ranked[edit] === cell)
      .map((edit) => `${actionOf(edit)} it: ${effectOf(edit)}.`);
    return lines.length ? lines : ["No edit of it changes the length or the count."];
  }

  function choose(cell, pins) {
    const [slice, row, column] = partsOf(cell);
    chosen = cell;
    isPinned = pins;
    stage.show(slices.indexOf(slice));
    filled(
      cursor,
      {
        x: column * side,
        y: row * side,
        visibility: "visible",
        "stroke-dasharray": pins ? "none" : 4,
      },
      [],
    );
    const rowName = depth > 1 ? `Slice ${slice + 1}, row` : "Row";
    const place = `${rowName} ${row + 1}, column ${column + 1}: ${names[kinds[cell]]}`;
    const lines = [
      total && shareOf(cell),
      passed.has(cell) && "That counts the moves that pass over it without stopping.",
      traps.has(cell) && "It is a trap: coming here can lose the game.",
      ...editsOf(cell),
    ];
    byId("cell-title").textContent = pins ? "Cell: pinned until clicked again" : "Cell";
    answer(
      [html("strong", {}, place), ...lines.filter(Boolean).map((line) => html("p", {}, line))],
      pins,
    );
  }

  const isPinnedAt = (cell) => isPinned && chosen === cell;

  function goTo(cell, pins = !isPinnedAt(cell)) {
    const [, row, column] = partsOf(cell);
    choose(cell, pins);
    stage.follow((column + 0.5) * side, (row + 0.5) * side);
    bringIntoSight(cursor);
  }

  const cellAt = (row, column) => (slices[stage.scene] * rows + row) * columns + column;
  stage.onPoint = (x, y, isClick) => {
    const [row, column] = [Math.floor(y / side), Math.floor(x / side)];
    if (row < 0 || row >= rows || column < 0 || column >= columns || (isPinned && !isClick)) return;
    choose(cellAt(row, column), isClick && !isPinnedAt(cellAt(row, column)));
    if (isClick) cursor.scrollIntoView({ block: "nearest" });
  };
  stage.onArrow = (right, down) => {
    const [x, y] = stage.focus ?? [0, 0];
    const [, row, column] =
      chosen === null ? [0, Math.floor(y / side), Math.floor(x / side)] : partsOf(chosen);
    const within = (at, size) => Math.max(0, Math.min(size - 1, at));
    goTo(cellAt(within(row + down, rows), within(column + right, columns)), true);
  };

  stage.onScene.push(() =>
    cursor.setAttribute(
      "visibility",
      chosen !== null && partsOf(chosen)[0] === slices[stage.scene] ? "visible" : "hidden",
    ),
  );
  byId("overlay").append(cursor);
  answer([
    html(
      "p",
      { class: "quiet" },
      "Point at a cell, or click it to pin it. Shift and the arrow keys move among cells.",
    ),
  ]);

  function shadeEdits() {
    const outlines = edits.shades.map(() => []);
    // A cell that has two edits shows the more harmful, which comes first.
    const seen = new Set();
    for (const edit of byId("shade").checked ? everyEdit : []) {
      const [slice, row, column] = partsOf(ranked[edit]);
      if (slice !== slices[stage.scene] || seen.has(ranked[edit])) continue;
      seen.add(ranked[edit]);
      const corner = `M${column * side + 3} ${row * side + 3}`;
      outlines[ranked[edit + 2]].push(`${corner}h${side - 6}v${side - 6}h${6 - side}z`);
    }
    fill(
      byId("shading"),
      outlines.map((parts, shade) =>
        svg("path", { d: parts.join(""), fill: edits.shades[shade][1] }),
      ),
    );
  }

  function editItem(edit) {
    const name = `${actionOf(edit)} ${nameOf(ranked[edit])}`;
    return html(
      "li",
      {},
      swatch(edits.shades[ranked[edit + 2]]),
      link(name, () => goTo(ranked[edit])),
      `: ${effectOf(edit)}`,
    );
  }
  const listEdits = (panel, listed, title) =>
    rankedList(panel, `${counted(listed.length, "edit")} ${title}`, listed, editItem);

  if (everyEdit.length) {
    // They come with the most harmful first or, where there is no solution, the best repair.
    const helps = (edit) => ranked[edit + 2] >= edits.firstHelpfulShade;
    const helpful = everyEdit.filter(helps);
    if (edits.length !== null) helpful.reverse();
    listEdits(
      byId("edits"),
      everyEdit.filter((edit) => !helps(edit)),
      "would harm, the worst first",
    );
    listEdits(byId("helps"), helpful, "would help, the best first");
    byId("shade-label").hidden = false;
    byId("shade").onchange = ({ target }) => {
      stage.use(target.checked ? data.stage.plain : data.stage);
      if (target.checked)
        byId("legend").prepend(
          ...edits.shades.map((shade) => html("span", {}, swatch(shade), shade[0])),
        );
    };
    stage.onScene.push(shadeEdits);
  }

  const list = byId("forced");
  list.hidden = !forced.length;
  list.firstElementChild.append(`${counted(forced.length, "cell")} on every path`);
  list.ontoggle = () =>
    fill(list.lastElementChild, [
      ...forced.slice(0, MOST_FORCED).map((cell) => link(nameOf(cell), () => goTo(cell))),
      forced.length > MOST_FORCED ? "and more: toolkit chokepoints has them all." : "",
    ]);
}
