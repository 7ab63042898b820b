// The controls of the game. It tells nothing of the way to the goal until a hint is asked for.

const ACTION_KEYS = { z: "undo", backspace: "undo", r: "restart", h: "hint" };
const OUTSIDE = "That leads beyond the part of the level that this page holds. Undo to go back.";
const STUCK = "No move is possible. Undo, or start again.";

// Whether one solution beats another: by its cost, and then by its number of moves.
const isBetter = (one, other) => ((one.cost ?? 0) - (other.cost ?? 0) || one.count - other.count) < 0;

// Starts the game where the tester left it. `onChange` is told whenever it has been drawn.
function makeGame(id, onChange = () => {}) {
  const { keys, separator, isExact } = data.game;
  const { form } = data.stage;
  const made = movesMade(id);
  const play = makePlay(made);
  let isHinted = false;
  let offered = null; // the moves that are left to choose from, after a key or a tap
  let picked = null; // the square of the piece that is picked up

  function drawStatus() {
    const cost = data.game.costs && made.length ? `, at a cost of ${grouped(play.cost())}` : "";
    const parts = [`${counted(made.length, "move")} made${cost}.`];
    if (play.isSolved()) parts.push(" Solved!");
    else if (play.isOutside()) parts.push(` ${OUTSIDE}`);
    else if (!play.legal().length) parts.push(` ${STUCK}`);
    else {
      if (data.game.budgets) parts.push(` Budget left: ${play.budgetLeft()}.`);
      if (data.game.names) parts.push(" You are at ", isolated(play.name()), ".");
    }
    fill(byId("game-status"), parts);
    fill(byId("game-moves"), joined(made.map(play.labelOf), separator));
  }

  function hintText() {
    const left = play.remaining();
    if (play.isSolved() || play.isOutside()) return [];
    if (left === null && !isExact) return ["This page knows no way on from here. Try Undo."];
    if (left === null) {
      return [made.length ? "The game is lost. Undo, or start again." : "It has no solution."];
    }
    const moves = `${left} ${left === "1" ? "move remains" : "moves remain"}`;
    const remains = data.game.costs ? `a cost of ${left} remains` : moves;
    const best = play.legal().filter(play.isBest).map(play.labelOf);
    return [
      `${capitalised(isExact ? remains : `at most ${remains}`)}. Hint: `,
      ...joined(best, " or "),
    ];
  }

  function drawChoices() {
    const hadFocus = byId("legal").contains(document.activeElement);
    const button = (move) => {
      const pressed = isHinted && play.isBest(move) ? "true" : null;
      const onclick = () => make(move);
      return html("button", { "aria-pressed": pressed, onclick }, play.labelOf(move));
    };
    const back = html("button", { onclick: actions.undo }, "Undo");
    fill(byId("legal"), play.isOutside() ? [back] : (offered ?? play.legal()).map(button));
    if (hadFocus) (byId("legal").firstChild ?? byId("undo")).focus({ preventScroll: true });
    const prompt = picked === null ? "Choose one." : "Tap where it goes.";
    fill(byId("hint-text"), offered ? [prompt] : isHinted ? hintText() : []);
  }

  // The outline is on what is picked up, or on what should move, or else on what has just moved.
  function marksOnBoard() {
    if (picked !== null) return outlineOf(pieceAt(play.board(), picked), BLUE);
    const best = isHinted ? play.legal().find(play.isBest) : undefined;
    const other = best === undefined ? play.board(1) : play.boardAfter(best);
    return outlineOf(arrivals(play.board(), other));
  }

  function show() {
    drawStatus();
    drawChoices();
    if (form === "boards") drawBoard(play.board(), marksOnBoard());
    else if (form === "map") snapshots.showPoint(play.snapshot());
    onChange(play);
  }

  // Makes a change to the game, and keeps it. `work` is given the tester's record to count it in.
  function change(work) {
    const wasHinted = isHinted;
    isHinted = false;
    offered = picked = null;
    changeRecord(id, (record) => {
      work(record, wasHinted);
      const moves = made.map(play.labelOf).join(separator);
      const attempt = { moves, count: made.length, cost: play.cost() };
      record.made = [...made];
      if (made.length) record.attempt = attempt;
      const isBest = !record.solution || isBetter(attempt, record.solution);
      if (play.isSolved() && isBest) record.solution = attempt;
    });
    show();
  }

  const make = (move) => change(() => play.make(move));
  // The way back from beyond the page is not the tester's choice, so it does not count.
  const counts = () => made.length && !play.isOutside();
  const actions = {
    undo: () =>
      change((record) => {
        if (counts()) record.undos += 1;
        made.pop();
      }),
    restart: () =>
      change((record) => {
        if (counts()) record.restarts += 1;
        made.length = 0;
      }),
    hint: () =>
      change((record, wasHinted) => {
        if (!wasHinted && play.legal().length) record.hints += 1;
        isHinted = true;
      }),
  };
  for (const [name, action] of Object.entries(actions)) byId(name).onclick = action;

  // Makes a move if it is the only one, and no piece waits to be put down.
  function offer(moves, square = null) {
    if (moves.length === 1 && square === null) return make(moves[0]);
    offered = moves.length ? moves : null;
    picked = square;
    show();
  }

  stage.onTap = (x, y) => {
    if (form !== "boards") return offer(movesTowards(play, x, y));
    const square = squareAt(x, y);
    if (square === null) return offer([]);
    const found = tapOnBoard(play, square, picked);
    offer(found.moves, found.picked);
  };

  // An arrow moves the piece that is picked up. One that fits several moves leaves the choice.
  function movesOfKey(key) {
    if (/^[1-9]$/.test(key)) return (offered ?? play.legal()).slice(key - 1, key);
    const fits = (move) => keys[key]?.includes(play.labelNumberOf(move));
    const ofPicked = picked === null ? [] : offered.filter(fits);
    return ofPicked.length ? ofPicked : play.legal().filter(fits);
  }

  onKeys(({ key }) => {
    if (!isPlaying() || byId("level").hidden) return false;
    const moves = movesOfKey(key);
    const action = actions[ACTION_KEYS[key.toLowerCase()]];
    if (moves.length) offer(moves);
    else action?.();
    return moves.length || action || key in keys;
  });

  byId("game-rules").textContent = data.gameRules;
  return { show };
}

// Shows the picture that gives nothing away, or else the one with the answers.
function usePicture(isForPlay) {
  const hasPicture = data.game && ["boards", "map"].includes(data.stage.form);
  document.body.classList.toggle("playing", isForPlay);
  document.body.classList.toggle("no-picture", isForPlay && !hasPicture);
  stage.use((isForPlay && data.stage.plain) || data.stage);
  if (isForPlay) fill(byId("trail"), []);
}
