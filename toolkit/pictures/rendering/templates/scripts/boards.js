// Draws a board, which is a list of the numbers of its squares, as pictures/views/boards.py does.

const INK = "#1f2430";
const BLUE = "#0072b2";

const rowAndColumn = (at) => [Math.floor(at / data.stage.size[1]), at % data.stage.size[1]];
const squaresOf = (board) => board.map((number) => data.stage.squares[number]);

function drawBoard(board, marks) {
  const { side, size } = data.stage;
  const gap = Math.max(1, Math.floor(side / 18));
  const inner = side - 2 * gap;
  const squares = squaresOf(board);
  const lettered = new Set();
  const boxes = [];
  const words = [];
  squares.forEach(({ text, width, fill, piece, corner }, at) => {
    const [row, column] = rowAndColumn(at);
    const [x, y] = [column * side + gap, row * side + gap];
    // A piece's square reaches back over the gap to the same piece's other squares.
    const joins = (back) => piece !== null && squares[at - back]?.piece === piece;
    const left = column && joins(1) ? side : 0;
    boxes.push(DRAW.Box(x - left, y, inner + left, inner, fill));
    if (joins(size[1])) {
      const upperLeft = joins(size[1] + 1) ? left : 0;
      boxes.push(DRAW.Box(x - upperLeft, y - side, inner + upperLeft, inner + side, fill));
    }
    if (text && (piece === null || !lettered.has(piece))) {
      const fitting = Math.min(0.55 * side, (0.9 * inner) / width);
      words.push(DRAW.Text(x + inner / 2, y + inner / 2, text, fitting, INK, true));
    }
    if (corner) words.push(DRAW.Text(x + gap, y + 0.14 * side, corner, 0.24 * side, "#4a5261"));
    lettered.add(piece);
  });
  fill(byId("things"), [...boxes, ...words]);
  fill(byId("trail"), marks);
}

// The squares of the pieces that have come to a square since `before`.
function arrivals(board, before) {
  if (!before) return [];
  const [now, earlier] = [squaresOf(board), squaresOf(before)];
  const hasArrived = (at) => now[at].moves && now[at].text && now[at].text !== earlier[at].text;
  const pieces = new Set(now.filter((_, at) => hasArrived(at)).map(({ piece }) => piece));
  pieces.delete(null);
  return [...now.keys()].filter((at) => hasArrived(at) || pieces.has(now[at].piece));
}

// A line round some squares, as a list of no shape or one.
function outlineOf(squares, colour = INK) {
  const { side } = data.stage;
  const places = squares.map(rowAndColumn);
  const inside = new Set(places.map(String));
  let outline = "";
  for (const [row, column] of places) {
    for (const [right, down] of Object.values(ARROWS)) {
      if (inside.has(String([row + down, column + right]))) continue;
      const [x, y] = [(column + (right > 0)) * side, (row + (down > 0)) * side];
      outline += `M${x} ${y}${right ? "v" : "h"}${side}`;
    }
  }
  return outline ? [DRAW.Lines(outline, colour, Math.max(2, side / 9))] : [];
}

// The graph does not tell like pieces apart. So a piece that has not moved keeps its look, and
// the one that has moved takes the look that is left.
function withSamePieces(board, before) {
  function placesOfPieces(numbers) {
    const places = new Map();
    numbers.forEach((number, at) => {
      const isPiece = data.stage.squares[number].piece !== null;
      if (isPiece) places.set(number, `${places.get(number) ?? ""} ${at}`);
    });
    return places;
  }
  const now = placesOfPieces(board);
  const lookAt = new Map([...placesOfPieces(before)].map(([number, place]) => [place, number]));
  const occupied = new Set(now.values());
  const moved = [...lookAt].filter(([place]) => !occupied.has(place)).map(([, number]) => number);
  if (moved.length !== 1) return board;
  return board.map((number) =>
    now.has(number) ? (lookAt.get(now.get(number)) ?? moved[0]) : number,
  );
}
