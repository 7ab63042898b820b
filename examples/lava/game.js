// The game of game.py, for --rules-command "node game.js". A state is the player's square, the keys
// held and the board, such as "10,0,#####\n#.$~G...".
const LEGEND = { "@": "player", G: "goal", $: "crate", "~": "lava", k: "key", D: "door" };
let steps; // how far each move goes along the text of this level's board

const put = (board, square, mark) => board.slice(0, square) + mark + board.slice(square + 1);

function read(state) {
  const [head, player, keys] = state.match(/^(\d+),(\d+),/);
  return { player: Number(player), keys: Number(keys), board: state.slice(head.length) };
}

function level(text) {
  const rows = (text ?? "").split(/\s+/).filter(Boolean);
  const width = Math.max(...rows.map((row) => row.length));
  const board = rows.map((row) => row.padEnd(width)).join("\n");
  if (board.split("S").length !== 2) return { error: "a level needs one S." };
  steps = Object.entries({ N: -width - 1, S: width + 1, E: 1, W: -1 });
  return { start: `${board.indexOf("S")},0,${board.replace("S", ".")}`, legend: LEGEND };
}

function moves({ player, keys, board }) {
  const found = [];
  for (const [label, step] of steps) {
    const there = player + step;
    const beyond = there + step;
    const add = (after, held, more) => found.push({ label, state: `${there},${held},${after}`, ...more });
    const cleared = () => put(board, there, ".");
    if (board[there] === ".") add(board, keys);
    else if (board[there] === "G") add(board, keys, { goal: true });
    else if (board[there] === "k") add(cleared(), keys + 1);
    else if (board[there] === "D" && keys) add(cleared(), keys - 1, { uses: ["door"] });
    else if (board[there] === "$" && board[beyond] === "~") {
      add(put(cleared(), beyond, "."), keys, { uses: ["push", "fill"] });
    } else if (board[there] === "$" && board[beyond] === ".") {
      add(put(cleared(), beyond, "$"), keys, { uses: ["push"] });
    }
  }
  return found;
}

function look({ player, board }) {
  const rows = put(board, player, "@").split("\n");
  const stride = rows[0].length + 1;
  return { rows: rows.map((row) => row.trimEnd()), place: [Math.floor(player / stride), player % stride] };
}

function answer(request) {
  if ("level" in request) return level(request.level);
  return "moves" in request ? moves(read(request.moves)) : look(read(request.look));
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => process.stdout.write(JSON.stringify(answer(JSON.parse(line))) + "\n"));
