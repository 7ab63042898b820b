// Choosing one of the paths, and playing it. A path is a list of moves, each known by its number.

if (data.walks) {
  const MOST_LISTED = 400;
  const { exits, heads, labels, marks, lengths, names, ranks, origin, isSample, noun } = data.walks;
  const { form } = data.stage;
  const { moveWord } = data;
  const labelOf = (move) => labels[data.walks.moves[move]];
  const snapshotOf = (node) => snapshots.of(data.walks.snapshots[node]);
  const firsts = firstsOf(exits);
  const movesFrom = (node) => between(firsts[node], firsts[node + 1]);

  // The paths from each node to the goals that are wanted.
  function countsTo(isWanted) {
    const found = new Array(exits.length);
    for (let node = exits.length - 1; node >= 0; node--) {
      found[node] = !exits[node] && isWanted(node) ? 1n : 0n;
      for (let move = firsts[node]; move < firsts[node + 1]; move++)
        found[node] += found[heads[move]];
    }
    return found;
  }
  const counts = countsTo(() => true);

  // Paths are in order of length, and then of their moves. These are how many have each length.
  const ofRank = [];
  const arriving = exits.map((_, node) => (node ? 0n : 1n));
  const lowest = []; // the rank of the shortest paths on from each node
  exits.forEach((count, node) => {
    for (let move = firsts[node]; move < firsts[node + 1]; move++)
      arriving[heads[move]] += arriving[node];
    if (!count) ofRank[ranks[node]] = (ofRank[ranks[node]] ?? 0n) + arriving[node];
  });
  for (let node = exits.length - 1; node >= 0; node--)
    lowest[node] =
      ranks[node] ??
      movesFrom(node).reduce((least, move) => Math.min(least, lowest[heads[move]]), Infinity);
  const countsAt = (rank) =>
    ofRank.length > 1 ? countsTo((node) => ranks[node] === rank) : counts;
  let path = [];
  let nodes = [0];
  let step = 0;
  let timer = null;

  function pathFrom(node, index, rank = lowest[node]) {
    const [moves, ways] = [[], countsAt(rank)];
    while (exits[node]) {
      let move = firsts[node];
      while (index >= ways[heads[move]]) index -= ways[heads[move++]];
      moves.push(move);
      node = heads[move];
    }
    return moves;
  }

  function pathAt(index) {
    let rank = 0;
    while (index >= ofRank[rank]) index -= ofRank[rank++];
    return pathFrom(0, index, rank);
  }

  function indexOfPath() {
    const rank = ranks[nodes.at(-1)];
    const ways = countsAt(rank);
    let index = ofRank.slice(0, rank).reduce((sum, count) => sum + count, 0n);
    path.forEach((move, at) => {
      for (let other = firsts[nodes[at]]; other < move; other++) index += ways[heads[other]];
    });
    return index;
  }

  // With 64 bits to spare, no path is measurably likelier than another.
  function randomIndex() {
    let number = 0n;
    for (let reach = 1n; reach < counts[0] << 64n; reach <<= 32n) {
      number = (number << 32n) | BigInt(crypto.getRandomValues(new Uint32Array(1))[0]);
    }
    return number % counts[0];
  }

  function choose(moves, at = 0) {
    [path, nodes] = [moves, [0, ...moves.map((move) => heads[move])]];
    const number = brief(indexOfPath() + 1n);
    const length = ofRank.length > 1 ? `, length ${lengths?.[nodes.at(-1)] ?? path.length}` : "";
    byId("which").textContent =
      `Path ${number} of ${isSample ? "the sample" : brief(counts[0])}${length}`;
    const written = [...(origin ? [origin] : []), ...path.map(labelOf)];
    const { separator } = data.walks;
    fill(byId("moves"), separator ? joined(written, separator) : [written.join("")]);
    byId("copy").textContent = "Copy";
    if (data.walks.places) stage.onRoute?.(nodes.map((node) => data.walks.places[node]));
    show(at);
  }

  const line = (d, stroke, width, more) =>
    svg("path", { d, stroke, class: "thin", "stroke-width": width, ...more });

  // A move that passes over cells has a line of its own, which ends where it jumps.
  function trailOnMap(last) {
    return path
      .slice(0, last)
      .map((move, at) => {
        const [[scene, x, y], [after, toX, toY]] = [snapshotOf(nodes[at]), snapshotOf(nodes[at + 1])];
        if (scene !== stage.scene) return after === stage.scene ? `M${toX} ${toY}h0` : "";
        return (
          data.shapes[marks?.[move]]?.[1] ??
          `M${x} ${y}${after === scene ? `L${toX} ${toY}` : "h0"}`
        );
      })
      .join("");
  }

  function stairs() {
    const size = Math.max(7, 7 / stage.scale);
    return path.flatMap((_, at) => {
      const [scene, x, y] = snapshotOf(nodes[at]);
      const way = Math.sign(snapshotOf(nodes[at + 1])[0] - scene);
      if (!way || scene !== stage.scene) return [];
      return svg("path", {
        d: `M${x} ${y + way * size}l${size} ${-way * 1.8 * size}h${-2 * size}z`,
        fill: BLUE,
        stroke: "#fff",
      });
    });
  }

  function drawTrail() {
    if (isPlaying()) return;
    if (form === "network") {
      // Below the words, so that it covers no label. Where edits colour the links, it is a wide band
      // below those too.
      const picture = byId("scene").firstChild;
      if (data.linkEdits) picture.prepend(byId("trail"));
      else picture.lastChild.before(byId("trail"));
      const band = data.linkEdits ? 8 : 0;
      fill(
        byId("trail"),
        path.map((move, at) =>
          filled(drawn(marks[move]), { "stroke-width": band + (at < step ? 8 : 5) }, []),
        ),
      );
    } else {
      const whole = trailOnMap(path.length);
      // On a network it must stand out from the tied paths, and in a maze leave the cells in sight.
      const width = form === "map" ? 2 : 5;
      const played = line(trailOnMap(step), BLUE, width + 3);
      fill(byId("trail"), [
        line(whole, "#fff", width + 2),
        line(whole, BLUE, width),
        played,
        ...stairs(),
      ]);
    }
  }

  // The slice at each move, from the top down.
  function drawProfile() {
    if (form !== "map" || data.stage.slices.length < 2) return;
    const [profile, slices] = [byId("profile"), data.stage.slices.length];
    profile.setAttribute("viewBox", `0 ${-slices / 8} ${path.length || 1} ${1.25 * slices - 1}`);
    const d = nodes.map((node, at) => `${at ? "L" : "M"}${at} ${snapshotOf(node)[0]}`).join("");
    fill(profile, [
      svg("title", {}, "The slice at each move"),
      line(d, BLUE, 2),
      line(`M${step} ${snapshotOf(nodes[step])[0]}h0`, "#1f2430", 8),
    ]);
  }

  function drawSteering() {
    const [steer, moves] = [byId("steer"), movesFrom(nodes[step])];
    const hadFocus = steer.contains(document.activeElement);
    const button = (move) =>
      html(
        "button",
        {
          "aria-pressed": move === path[step],
          title: grouped(counts[heads[move]]),
          onclick: () =>
            choose(
              [
                ...path.slice(0, step),
                move,
                ...(move === path[step] ? path.slice(step + 1) : pathFrom(heads[move], 0n)),
              ],
              step + 1,
            ),
        },
        isolated(labelOf(move)),
        ` · ${brief(counts[heads[move]])} path${counts[heads[move]] === 1n ? "" : "s"}`,
      );
    fill(
      steer,
      moves.length
        ? [`Next ${moveWord}${isSample ? ", in the sample" : ""}:`, ...moves.map(button)]
        : ["The goal is reached."],
    );
    if (hadFocus)
      (steer.querySelector("[aria-pressed=true]") ?? byId("back")).focus({ preventScroll: true });
  }

  function drawListing() {
    if (!byId("listing").open) return;
    const first = Math.floor(Math.max(0, step - 1) / MOST_LISTED) * MOST_LISTED;
    const rows = path
      .slice(first, first + MOST_LISTED)
      .map((move, at) => [
        `${first + at + 1}`,
        labelOf(move),
        lengths?.[heads[move]] ?? `${first + at + 1}`,
      ]);
    const list = fill(byId("listing").lastElementChild, [
      tableOf({
        columns: ["step", moveWord === "move" ? "move" : "to", "running cost"],
        rows,
        own: step - first - 1,
      }),
    ]);
    list.scrollTop = (list.querySelector("[aria-current]")?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  function show(wanted) {
    step = Math.max(0, Math.min(path.length, wanted));
    const node = nodes[step];
    Object.assign(byId("step"), { max: path.length, value: step });
    const label = labelOf(path[step - 1]);
    const parts = step
      ? [`${capitalised(moveWord)} ${step} of ${path.length}: `, isolated(label)]
      : ["Start"];
    if (names && names[node] !== label) parts.push(" · ", isolated(names[node]));
    if (lengths && step) parts.push(` · cost ${lengths[node]}`);
    fill(byId("status"), parts);
    if (form === "boards") {
      const before = step ? snapshotOf(nodes[step - 1]) : null;
      drawBoard(snapshotOf(node), outlineOf(arrivals(snapshotOf(node), before)));
    } else if (form !== "none") {
      snapshots.showPoint(data.walks.snapshots[node]);
      drawTrail();
      drawProfile();
    }
    drawSteering();
    drawListing();
    if (step === path.length) pause();
    remember({ path, step });
  }

  function advance(moves) {
    show(step + moves);
    byId("marker")?.scrollIntoView({ block: "nearest" });
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    byId("play").textContent = "Play";
  }

  byId("play").onclick = () => {
    if (timer) return pause();
    if (step === path.length) show(0);
    const stride = Math.ceil(path.length / 600);
    byId("play").textContent = "Pause";
    timer = setInterval(
      () => show(step + stride),
      Math.max(30, Math.min(400, 15000 / path.length)),
    );
    advance(0);
  };
  byId("step").oninput = (event) => advance(event.target.value - step);
  byId("back").onclick = () => advance(-1);
  byId("forward").onclick = () => advance(1);
  byId("random").onclick = () => choose(pathAt(randomIndex()));
  byId("earlier").onclick = () => choose(pathAt((indexOfPath() + counts[0] - 1n) % counts[0]));
  byId("later").onclick = () => choose(pathAt((indexOfPath() + 1n) % counts[0]));
  byId("copy").onclick = () => {
    getSelection().selectAllChildren(byId("moves"));
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
  byId("listing").ontoggle = drawListing;
  onKeys((event) => {
    const moves = ARROWS[event.key]?.[0];
    if (!moves || event.shiftKey || isPlaying()) return false;
    advance(moves);
    return true;
  });
  for (const name of ["pageshow", "hashchange"])
    addEventListener(name, () =>
      location.hash === "#game" ? pause() : setTimeout(() => show(step)),
    );
  addEventListener("pagehide", pause);

  for (const id of ["player", "chooser", "path-panel"]) byId(id).hidden = false;
  for (const id of ["random", "earlier", "later"]) byId(id).hidden = counts[0] === 1n;
  byId("listing").open = form === "network" && lengths !== null;
  if (isSample) {
    byId("sample").textContent =
      `The ${brief(BigInt(data.walks.count))} ${noun}s are too many to carry. ` +
      `This page has a uniform sample of ${counts[0]}.`;
  }
  if (form !== "boards") stage.onScene.push(drawTrail);

  const opening = [];
  for (const label of data.walks.opening) {
    opening.push(movesFrom(heads[opening.at(-1)] ?? 0).find((move) => labelOf(move) === label));
  }
  const isPath = (moves) =>
    moves?.every((move, at) => movesFrom(heads[moves[at - 1]] ?? 0).includes(move)) &&
    !exits[heads[moves.at(-1)] ?? 0];
  if (isPath(history.state?.path)) choose(history.state.path, history.state.step);
  else choose(isSample ? pathFrom(0, 0n) : opening);
  // A long network starts at a size that can be read.
  if (form === "network" && stage.scale < 0.7) {
    stage.zoom(0.9 / stage.scale, stage.focus);
    show(step);
  }
}
