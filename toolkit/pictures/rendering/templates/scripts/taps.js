// Which moves a tap means.

// On a map, a tap gives the side to go to.
function movesTowards(play, x, y) {
  const [, fromX, fromY] = snapshots.of(play.snapshot());
  const [right, down] = [x - fromX, y - fromY];
  function way(gap, otherGap, less, more) {
    if (2 * Math.abs(gap) <= Math.max(data.stage.side, Math.abs(otherGap))) return "";
    return gap < 0 ? less : more;
  }
  const [upright, across] = [way(down, right, "N", "S"), way(right, down, "W", "E")];
  const wanted = [upright + across, Math.abs(down) > Math.abs(right) ? upright : across];
  const called = (label) => play.legal().filter((move) => play.labelOf(move) === label);
  return wanted.flatMap(called).slice(0, 1);
}

// The number of the square at a point, or null in the margin.
function squareAt(x, y) {
  const { side, size } = data.stage;
  const [row, column] = [Math.floor(y / side), Math.floor(x / side)];
  const isInside = row >= 0 && row < size[0] && column >= 0 && column < size[1];
  return isInside ? row * size[1] + column : null;
}

// What a move does to a board: the squares that it changes, those of what it moves, and those
// that something comes to.
function effectOf(play, move) {
  const [before, after] = [play.board(), play.boardAfter(move)];
  const [earlier, later] = [squaresOf(before), squaresOf(after)];
  const isThing = ({ moves, text }) => moves && text;
  const changed = [...before.keys()].filter((at) => before[at] !== after[at]);
  const reached = changed.filter((at) => isThing(later[at]));

  // In one step onto something, such as a key, that thing is no piece.
  const goesElsewhere = (at) => reached.some((other) => after[other] === before[at]);
  const isOnlyCovered = (at) => changed.length === 2 && reached.includes(at) && !goesElsewhere(at);
  let movers = changed.filter((at) => isThing(earlier[at]));
  if (movers.some(goesElsewhere)) movers = movers.filter((at) => !isOnlyCovered(at));

  const pieces = new Set(movers.map((at) => earlier[at].piece));
  pieces.delete(null);
  const moved = [...before.keys()].filter(
    (at) => movers.includes(at) || pieces.has(earlier[at].piece),
  );
  const arrived = arrivals(after, before);
  const distance = pieces.size ? stepsBetween(moved[0], arrived[0] ?? moved[0]) : 0;
  return { move, changed, moved, reached, distance };
}

function stepsBetween(one, other) {
  const [[row, column], [otherRow, otherColumn]] = [rowAndColumn(one), rowAndColumn(other)];
  return Math.abs(row - otherRow) + Math.abs(column - otherColumn);
}

// Of some effects, those that bring something to a square, the shortest way.
function leadingTo(effects, square) {
  const arriving = effects.filter(({ reached }) => reached.includes(square));
  const changing = effects.filter(({ changed }) => changed.includes(square));
  return leastBy(arriving.length ? arriving : changing, ({ distance }) => distance);
}

// On a board, the first tap picks a piece up and the second puts it down. Returns the moves that a
// tap leaves, with the square that is `picked` if they must wait for a second.
function tapOnBoard(play, square, picked) {
  const effects = play.legal().map((move) => effectOf(play, move));
  const moving = (at) => effects.filter(({ moved }) => moved.includes(at));
  const movesOf = (some) => some.map(({ move }) => move);
  if (picked !== null) {
    const own = moving(picked);
    if (square === picked) return { moves: own.length === 1 ? movesOf(own) : [], picked: null };
    const isSamePiece = pieceAt(play.board(), picked).includes(square);
    const found = isSamePiece ? [] : leadingTo(own, square);
    if (found.length) return { moves: movesOf(found), picked: null };
  }
  if (moving(square).length) return { moves: movesOf(moving(square)), picked: square };
  return { moves: movesOf(leadingTo(effects, square)), picked: null };
}

// The squares of the piece that covers one.
function pieceAt(board, square) {
  const squares = squaresOf(board);
  const { piece } = squares[square];
  return piece === null ? [square] : [...board.keys()].filter((at) => squares[at].piece === piece);
}
