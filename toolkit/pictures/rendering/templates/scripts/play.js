// Where play stands. The states and moves are in the payload, so no rules are written here.
// A move is known by its number, and `made` is the list of those so far.

function makePlay(made) {
  const { start, labels, lengths, budgets, costs, names, outside } = data.game;
  const graph = {};
  for (const [name, numbers] of Object.entries(data.game.packed)) graph[name] = unpacked(numbers);
  const firsts = firstsOf(graph.exits);
  const goals = new Set(data.game.goals);
  const self = {};

  const here = () => (made.length ? graph.heads[made.at(-1)] : start);
  self.legal = () => between(firsts[here()], firsts[here() + 1]);
  self.isSolved = () => goals.has(here());
  self.isOutside = () => here() === outside;
  self.remaining = () => lengths[graph.remaining[here()]];
  self.budgetLeft = () => budgets?.[graph.budgets[here()]];
  self.name = () => names?.[here()];
  self.cost = () => costs && made.reduce((sum, move) => sum + costs[graph.costs[move]], 0);
  self.labelNumberOf = (move) => graph.moves[move] >> 1;
  self.labelOf = (move) => labels[self.labelNumberOf(move)];
  self.isBest = (move) => graph.moves[move] & 1;

  const snapshotAfter = (move) => graph.snapshotsAfter?.[move] ?? graph.snapshots[graph.heads[move]];
  self.snapshot = () => (made.length ? snapshotAfter(made.at(-1)) : data.game.first);

  // Each board follows from the one before, so all of them are kept.
  const boards = data.stage.form === "boards" ? [snapshots.of(data.game.first)] : null;
  self.board = (back = 0) => boards[made.length - back];
  self.boardAfter = (move) => withSamePieces(snapshots.of(snapshotAfter(move)), self.board());

  self.make = (move) => {
    if (boards) boards[made.length + 1] = self.boardAfter(move);
    made.push(move);
  };
  for (const move of made.splice(0)) self.make(move);
  return self;
}
