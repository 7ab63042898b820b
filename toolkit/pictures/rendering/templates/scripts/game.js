// The problem as a game. Every state and move is in the payload, so no rules are written here.

byId("game-note").textContent = data.gameNote;
if (data.game) {
  const { start, labels, keys, lengths, names, hasCosts } = data.game;
  const { form, side, squares } = data.stage;
  let graph = null; // unpacked when play begins
  let [made, isHinted, narrowed] = [[], false, null];

  const here = () => (made.length ? graph.heads[made.at(-1)] : start);
  const legal = () => between(graph.firsts[here()], graph.firsts[here() + 1]);
  const labelOf = (move) => labels[graph.moves[move] >> 1];
  const isBest = (move) => graph.moves[move] & 1;
  const standAfter = (move) => (move === undefined ? data.game.first : graph.standsAfter?.[move] ?? graph.stands[graph.heads[move]]);

  // The graph does not tell like pieces apart. So a piece that has not moved keeps its look, and
  // the one that has moved takes the look that is left.
  function withSamePieces(board, before) {
    const piecesOn = (numbers) => {
      const cells = new Map();
      numbers.forEach((number, at) => squares[number].piece === null || cells.set(number, `${cells.get(number) ?? ""} ${at}`));
      return cells;
    };
    const [old, now] = [new Map([...piecesOn(before)].map(([number, cells]) => [cells, number])), piecesOn(board)];
    const stayed = new Set(now.values());
    const moved = [...old].filter(([cells]) => !stayed.has(cells));
    return moved.length === 1 ? board.map((number) => (now.has(number) ? old.get(now.get(number)) ?? moved[0][1] : number)) : board;
  }

  const boards = form === "boards" ? [stands.of(data.game.first)] : null;
  const boardAfter = (move) => withSamePieces(stands.of(standAfter(move)), boards[made.length]);

  function show() {
    const [left, isSolved] = [lengths[graph.remaining[here()]], graph.goals.has(here())];
    const remains = hasCosts ? `A cost of ${left} remains.` : `${left} ${left === "1" ? "move remains" : "moves remain"}.`;
    const verdict = isSolved ? "Solved!" : left !== null ? remains : made.length ? "The game is lost. Undo, or start again." : "This level has no solution.";
    byId("game-status").textContent = [`${counted(made.length, "move")} made.`, verdict, names && `You are at ${names[here()]}.`].filter(Boolean).join(" ");
    byId("game-moves").textContent = made.map(labelOf).join(data.game.separator);
    const hadFocus = byId("legal").contains(document.activeElement);
    fill(byId("legal"), (narrowed ?? legal()).map((move) =>
      html("button", { "aria-pressed": isHinted && isBest(move) ? "true" : null, onclick: () => make(move) }, labelOf(move))));
    if (hadFocus) (byId("legal").firstChild ?? byId("undo")).focus({ preventScroll: true });
    const best = legal().filter(isBest).map(labelOf);
    byId("hint-text").textContent = narrowed ? "Choose one, or tap where it goes." : isHinted && best.length ? `Hint: ${best.join(" or ")}` : "";
    // The outline is on what has just moved or, after a hint, on what should move.
    if (boards) stands.drawBoard(boards[made.length], isHinted && best.length ? boardAfter(legal().find(isBest)) : boards[made.length - 1]);
    else if (form === "map") stands.showPoint(standAfter(made.at(-1)));
  }

  function change(work) {
    [isHinted, narrowed] = [false, null];
    work();
    show();
  }
  const make = (move) => change(() => {
    if (boards) boards[made.length + 1] = boardAfter(move);
    made.push(move);
  });
  const offer = (moves) => (moves.length === 1 ? make(moves[0]) : change(() => (narrowed = moves.length ? moves : null)));
  const actions = { undo: () => change(() => made.pop()), restart: () => change(() => (made = [])), hint: () => change(() => (isHinted = true)) };
  Object.entries(actions).forEach(([id, action]) => (byId(id).onclick = action));

  // On a board, a tap chooses among the moves that change that square. On a map, it gives a direction.
  stage.onTap = (x, y) => {
    if (boards) {
      const at = Math.floor(y / side) * data.stage.size[1] + Math.floor(x / side);
      const changing = (moves) => moves.filter((move) => boardAfter(move)[at] !== boards[made.length][at]);
      const moves = narrowed && changing(narrowed).length ? changing(narrowed) : changing(legal());
      return offer(moves);
    }
    const [, fromX, fromY] = stands.of(standAfter(made.at(-1)));
    const way = (gap, other, less, more) => (2 * Math.abs(gap) > Math.max(side, Math.abs(other)) ? (gap < 0 ? less : more) : "");
    const [down, across] = [way(y - fromY, x - fromX, "N", "S"), way(x - fromX, y - fromY, "W", "E")];
    const wanted = [down + across, Math.abs(y - fromY) > Math.abs(x - fromX) ? down : across];
    const [move] = wanted.flatMap((label) => legal().filter((each) => labelOf(each) === label));
    if (move !== undefined) make(move);
  };

  // An arrow that fits several moves leaves those to choose from.
  onKeys(({ key }) => {
    if (!isPlaying()) return false;
    const numbered = /^[1-9]$/.test(key) ? (narrowed ?? legal()).slice(key - 1, key) : [];
    const moves = [...legal().filter((each) => keys[key]?.includes(graph.moves[each] >> 1)), ...numbered];
    const action = actions[{ z: "undo", Backspace: "undo", r: "restart", h: "hint" }[key.length > 1 ? key : key.toLowerCase()]];
    if (moves.length) offer(moves);
    else action?.();
    return moves.length || action || key in keys;
  });

  // The mode is in the address, so that a link can open the game.
  function enterMode() {
    const plays = location.hash === "#game";
    document.body.classList.toggle("playing", plays);
    document.body.classList.toggle("no-picture", plays && !boards && form !== "map");
    byId("mode").textContent = plays ? "Show the solutions" : "Play it yourself";
    byId("shade").checked = false;
    stage.use((plays && data.stage.plain) || data.stage);
    if (!plays) return;
    if (!graph) {
      const packedKeys = ["heads", "moves", "remaining", "stands", "standsAfter"].filter((name) => data.game[name]);
      graph = Object.fromEntries(packedKeys.map((name) => [name, unpacked(data.game[name])]));
      Object.assign(graph, { firsts: firstsOf(unpacked(data.game.exits)), goals: new Set(data.game.goals) });
    }
    fill(byId("trail"), []);
    show();
  }
  byId("game-rules").textContent = data.gameRules;
  byId("mode").hidden = false;
  byId("mode").onclick = () => (location.hash = isPlaying() ? "" : "game");
  addEventListener("hashchange", enterMode);
  if (location.hash === "#game") enterMode();
}
