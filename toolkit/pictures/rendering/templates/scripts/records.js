// What a tester has done in each level. The browser keeps it, if it may, so a reload loses nothing.

const records = new Map();

function recordOf(id) {
  if (!records.has(id)) {
    const fresh = { made: [], undos: 0, hints: 0, restarts: 0, solution: null };
    records.set(id, { ...fresh, ...withStorage((kept) => JSON.parse(kept.getItem(id))) });
  }
  return records.get(id);
}

function keepRecord(id) {
  withStorage((kept) => kept.setItem(id, JSON.stringify(records.get(id))));
}

function forgetRecord(id) {
  records.delete(id);
  withStorage((kept) => kept.removeItem(id));
}

// A browser may refuse storage to a file. The game then lasts as long as the page is open.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
