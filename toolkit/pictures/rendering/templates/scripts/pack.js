// A pack of levels: their list, the way on to the next, and the results to send back.
{
  const levels = JSON.parse(byId("levels-data").textContent);
  // A level may come twice in one pack, and in other packs too.
  levels.forEach((level, at) => (level.id += `-${at}-${document.title}`));
  const RESULTS = levels.length; // which come after the last level
  const isSolved = (level) => recordOf(level.id).solution !== null;
  let current = 0;

  function drawList() {
    const names = levels.map(
      (level, at) => `${at + 1}. ${level.name}${isSolved(level) ? " ✓" : ""}`,
    );
    fill(
      byId("levels"),
      [...names, "Results"].map((name) => html("option", {}, name)),
    );
    byId("levels").selectedIndex = current;
    byId("next-level").hidden = current === RESULTS;
    byId("next-level").textContent = current === RESULTS - 1 ? "Results" : "Next level";
  }

  function resultOf(level) {
    const { undos, hints, restarts, attempt, solution } = recordOf(level.id);
    const cost = solution?.cost ? ` at a cost of ${grouped(solution.cost)}` : "";
    const outcome = solution
      ? `solved in ${counted(solution.count, "move")}${cost}`
      : `not solved after ${counted(attempt?.count ?? 0, "move")}`;
    const efforts = [counted(undos, "undo"), counted(hints, "hint"), counted(restarts, "restart")];
    const written = (solution ?? attempt)?.moves;
    const moves = written ? `\n  ${written}` : "";
    // The marks keep a name that is written from right to left in its place.
    const name = /[\u0590-\u08ff]/.test(level.name) ? `\u2068${level.name}\u2069` : level.name;
    const best = level.best ?? "no solution";
    return `${name}: ${outcome} (best: ${best}); ${efforts.join(", ")}${moves}`;
  }

  function showResults() {
    byId("report").value = [document.title, ...levels.map(resultOf)].join("\n");
    byId("copy-report").textContent = "Copy";
  }

  function showLevel() {
    lifetime.abort();
    lifetime = new AbortController();
    for (const layer of byId("stage").children) layer.replaceChildren();
    document.body.classList.remove("no-picture");
    data = JSON.parse(payloads[current].textContent);
    stage = makeStage();
    snapshots = makeSnapshots();
    usePicture(true);
    const game = makeGame(levels[current].id, (play) => {
      byId("next-level").setAttribute("aria-pressed", play.isSolved());
      if (play.isSolved()) drawList();
    });
    game.show();
  }

  // The address has the level, so that a reload and Back keep it.
  function follow() {
    const number = Number(/^#level-([0-9]+)$/.exec(location.hash)?.[1] ?? 1);
    current = location.hash === "#results" ? RESULTS : Math.min(Math.max(number, 1), RESULTS) - 1;
    byId("level").hidden = current === RESULTS;
    byId("results-panel").hidden = current !== RESULTS;
    drawList();
    if (current === RESULTS) showResults();
    else showLevel();
  }

  const goTo = (at) => (location.hash = at === RESULTS ? "results" : `level-${at + 1}`);
  byId("next-level").onclick = ({ detail: clicks }) => {
    if (clicks < 2) goTo(current + 1);
  };

  // The arrow keys go on choosing levels until Enter. A choice by pointer gives them to the game.
  const list = byId("levels");
  let isByKeys = false;
  list.onpointerdown = () => (isByKeys = false);
  list.onkeydown = (event) => {
    isByKeys = true;
    if (!["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    list.blur();
  };
  list.onchange = () => {
    goTo(list.selectedIndex);
    if (!isByKeys) list.blur();
  };
  byId("copy-report").onclick = () => {
    byId("report").select();
    byId("copy-report").textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
  byId("forget").onclick = () => {
    if (!confirm("Clear the results of all the levels?")) return;
    levels.forEach((level) => forgetRecord(level.id));
    goTo(0);
  };
  addEventListener("hashchange", follow);
  addEventListener("storage", () => [drawList, showResults].forEach((draw) => draw())); // another tab
  follow();
}
