// What a tester has done in each level. The browser keeps it, if it may, so a reload loses nothing.
//
// Several tabs may have one level open. So each change is made to the record as it is stored at that
// moment, and only the moves of the game in progress are the tab's own.

const NO_RECORD = { made: [], undos: 0, hints: 0, restarts: 0, attempt: null, solution: null };
const unstored = new Map(); // the records, where the browser keeps none

function recordOf(id) {
  const stored = withStorage(() => JSON.parse(localStorage.getItem(id)));
  return { ...NO_RECORD, ...(unstored.get(id) ?? stored) };
}

// The moves of this tab's game or, in a new tab, those that were made last.
function movesMade(id) {
  return withStorage(() => JSON.parse(sessionStorage.getItem(id))) ?? [...recordOf(id).made];
}

function changeRecord(id, change) {
  const record = recordOf(id);
  change(record);
  unstored.set(id, record);
  withStorage(() => {
    localStorage.setItem(id, JSON.stringify(record));
    unstored.delete(id);
    sessionStorage.setItem(id, JSON.stringify(record.made));
  });
}

function forgetRecord(id) {
  unstored.delete(id);
  withStorage(() => [localStorage, sessionStorage].forEach((storage) => storage.removeItem(id)));
}

// A browser may refuse storage to a file. The game then lasts as long as the page is open.
function withStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
