// Choosing one of the paths, and playing it. A path is a list of moves, each known by its number.

if (data.stage.goal) {
  byId("goal-panel").append(framedShape(data.stage.goal, 4, "The goal"));
  byId("goal-panel").hidden = false;
}

if (data.walks) {
  const MOST_LISTED = 400;
  const BLUE = "#0072b2";
  const { exits, heads, labels, marks, lengths, names, scenes, xs, ys, isSample, noun } = data.walks;
  const { form } = data.stage;
  const labelOf = (move) => labels[data.walks.moves[move]];
  const firsts = [0];
  exits.forEach((count, stop) => firsts.push(firsts[stop] + count));
  const movesFrom = (stop) => Array.from({ length: exits[stop] }, (_, at) => firsts[stop] + at);
  const counts = new Array(exits.length);
  for (let stop = exits.length - 1; stop >= 0; stop--) {
    counts[stop] = exits[stop] ? 0n : 1n;
    for (let move = firsts[stop]; move < firsts[stop + 1]; move++) counts[stop] += counts[heads[move]];
  }
  let [path, stops, step, timer] = [[], [0], 0, null];

  function pathFrom(stop, index) {
    const moves = [];
    while (exits[stop]) {
      let move = firsts[stop];
      while (index >= counts[heads[move]]) index -= counts[heads[move++]];
      moves.push(move);
      stop = heads[move];
    }
    return moves;
  }

  function indexOfPath() {
    let index = 0n;
    path.forEach((move, at) => {
      for (let other = firsts[stops[at]]; other < move; other++) index += counts[heads[other]];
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
    [path, stops] = [moves, [0, ...moves.map((move) => heads[move])]];
    const number = brief(indexOfPath() + 1n);
    byId("which").textContent = isSample ? `Path ${number} of the sample`
      : data.walks.isRanked ? `Path ${number} of ${brief(counts[0])}`
      : `A path of length ${lengths?.[stops.at(-1)] ?? path.length}`;
    byId("moves").textContent = path.map(labelOf).join(data.walks.separator);
    byId("copy").textContent = "Copy moves";
    show(at);
  }

  const marker = svg("circle", { id: "marker", fill: BLUE, stroke: "#fff", "stroke-width": 2.5, "vector-effect": "non-scaling-stroke" });
  const line = (d, stroke, width, more) => svg("path", { d, stroke, class: "thin", "stroke-width": width, ...more });

  function trailOnMap(last) {
    const isHere = (at) => scenes[stops[at]] === stage.scene;
    const parts = [];
    for (let at = 0; at <= last; at++) {
      if (isHere(at)) parts.push(`${at && isHere(at - 1) ? "L" : "M"}${xs[stops[at]]} ${ys[stops[at]]}`);
    }
    return parts.join("");
  }

  function stairs() {
    const size = Math.max(7, 7 / stage.scale);
    return stops.slice(0, -1).flatMap((stop, at) => {
      const way = Math.sign(scenes[stops[at + 1]] - scenes[stop]);
      if (!way || scenes[stop] !== stage.scene) return [];
      const d = `M${xs[stop]} ${ys[stop] + way * size}l${size} ${-way * 1.8 * size}h${-2 * size}z`;
      return svg("path", { d, fill: BLUE, stroke: "#fff" });
    });
  }

  function drawTrail() {
    const stop = stops[step];
    if (form === "boards") return fill(byId("trail"), step ? [drawn(marks[path[step - 1]])] : []);
    if (form === "network") {
      // Between the links and the words, so that it covers no label.
      byId("scene").firstChild.lastChild.before(byId("trail"));
      fill(byId("trail"), path.map((move, at) => filled(drawn(marks[move]), { opacity: at < step ? 1 : 0.45 }, [])));
    } else {
      const whole = trailOnMap(path.length);
      fill(byId("trail"), [line(whole, "#fff", 4), line(whole, BLUE, 2), line(trailOnMap(step), BLUE, 5), ...stairs()]);
    }
    filled(marker, { cx: xs[stop], cy: ys[stop], visibility: scenes[stop] === stage.scene ? "visible" : "hidden" }, []);
  }

  // The slice at each move, from the top down.
  function drawProfile() {
    if (form !== "map" || data.stage.slices.length < 2) return;
    const [profile, slices] = [byId("profile"), data.stage.slices.length];
    profile.setAttribute("viewBox", `0 ${-slices / 8} ${path.length || 1} ${1.25 * slices - 1}`);
    const d = stops.map((stop, at) => `${at ? "L" : "M"}${at} ${scenes[stop]}`).join("");
    fill(profile, [svg("title", {}, "The slice at each move"), line(d, BLUE, 2), line(`M${step} ${scenes[stops[step]]}h0`, "#1f2430", 8)]);
  }

  function drawSteering() {
    const [steer, moves] = [byId("steer"), movesFrom(stops[step])];
    const hadFocus = steer.contains(document.activeElement);
    const button = (move) => html("button", {
      "aria-pressed": move === path[step],
      title: grouped(counts[heads[move]]),
      onclick: () => choose([...path.slice(0, step), move, ...(move === path[step] ? path.slice(step + 1) : pathFrom(heads[move], 0n))], step + 1),
    }, `${labelOf(move)} · ${brief(counts[heads[move]])} path${counts[heads[move]] === 1n ? "" : "s"}`);
    fill(steer, moves.length ? [`Next move${isSample ? ", in the sample" : ""}:`, ...moves.map(button)] : ["The goal is reached."]);
    if (hadFocus) (steer.querySelector("[aria-pressed=true]") ?? byId("back")).focus({ preventScroll: true });
  }

  function drawListing() {
    if (!byId("listing").open) return;
    const first = Math.floor(Math.max(0, step - 1) / MOST_LISTED) * MOST_LISTED;
    const rows = path.slice(first, first + MOST_LISTED).map((move, at) => [`${first + at + 1}`, labelOf(move), lengths?.[heads[move]] ?? `${first + at + 1}`]);
    fill(byId("listing").lastChild, [tableOf({ columns: ["step", "move", "running cost"], rows, own: step - first - 1 })]);
  }

  function show(wanted) {
    step = Math.max(0, Math.min(path.length, wanted));
    const stop = stops[step];
    Object.assign(byId("step"), { max: path.length, value: step });
    const move = step ? `Move ${step} of ${path.length}: ${labelOf(path[step - 1])}` : "Start";
    const cost = lengths && step ? `cost ${lengths[stop]}` : null;
    byId("status").textContent = [move, names?.[stop] === labelOf(path[step - 1]) ? null : names?.[stop], cost].filter(Boolean).join(" · ");
    if (form !== "none") {
      stage.show(scenes[stop]);
      if (form !== "boards") stage.follow(xs[stop], ys[stop]);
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
    if (form === "map" || form === "network") marker.scrollIntoView({ block: "nearest" });
  }

  function pause() {
    clearInterval(timer);
    [timer, byId("play").textContent] = [null, "Play"];
  }

  byId("play").onclick = () => {
    if (timer) return pause();
    if (step === path.length) show(0);
    const stride = Math.ceil(path.length / 600);
    byId("play").textContent = "Pause";
    timer = setInterval(() => show(step + stride), Math.max(30, Math.min(400, 15000 / path.length)));
    advance(0);
  };
  byId("step").oninput = (event) => advance(event.target.value - step);
  byId("back").onclick = () => advance(-1);
  byId("forward").onclick = () => advance(1);
  byId("random").onclick = () => choose(pathFrom(0, randomIndex()));
  byId("earlier").onclick = () => choose(pathFrom(0, (indexOfPath() + counts[0] - 1n) % counts[0]));
  byId("later").onclick = () => choose(pathFrom(0, (indexOfPath() + 1n) % counts[0]));
  byId("copy").onclick = () => {
    getSelection().selectAllChildren(byId("moves"));
    byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
  byId("listing").ontoggle = drawListing;
  // The arrow keys step only while nothing else has a use for them.
  document.addEventListener("keydown", (event) => {
    const moves = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isFree = event.target.matches("body, #player button, #steer button");
    if (!moves || !isFree || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    advance(moves);
  });
  addEventListener("pageshow", () => show(step));
  addEventListener("pagehide", pause);

  for (const id of ["player", "path-panel"]) byId(id).hidden = false;
  for (const id of ["random", "earlier", "later"]) byId(id).hidden = counts[0] === 1n;
  byId("listing").open = form === "network" && lengths !== null;
  if (isSample) {
    byId("sample").textContent = `The ${brief(BigInt(data.walks.count))} ${noun}s are too many to carry. This page has a uniform sample of ${counts[0]}.`;
  }
  if (form === "map" || form === "network") {
    const sizeMarker = () => marker.setAttribute("r", Math.max(form === "map" ? 6 : 7, 7 / stage.scale));
    byId("overlay").append(marker);
    stage.onView.push(sizeMarker);
    stage.onScene.push(drawTrail);
    sizeMarker();
  }

  const opening = [];
  for (const label of data.walks.opening) {
    opening.push(movesFrom(heads[opening.at(-1)] ?? 0).find((move) => labelOf(move) === label));
  }
  const isPath = (moves) => moves?.every((move, at) => movesFrom(heads[moves[at - 1]] ?? 0).includes(move)) && !exits[heads[moves.at(-1)] ?? 0];
  if (isPath(history.state?.path)) choose(history.state.path, history.state.step);
  else choose(isSample ? pathFrom(0, 0n) : opening);
  // A long network starts at a size that can be read.
  if (form === "network" && stage.scale < 0.7) {
    stage.zoom(0.9 / stage.scale);
    show(step);
  }
}
