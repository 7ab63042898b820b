// An org chart: search, the folding list, one person's figures, and the route.
{
  const [ROW, MOST_RESULTS, MOST_LINKS] = [30, 50, 200];
  const [FOLD_WIDTH, LETTER_WIDTH] = [48, 8]; // in pixels, about
  const { ids, labels, parents, layers, direct, totals, group, sums, route } = data.people;
  const everyone = [...ids.keys()];
  const linesOf = (person) => labels.map((line) => line[person]).filter(Boolean);
  const nameOf = (person) =>
    joined(linesOf(person).length ? linesOf(person) : [ids[person]], " · ");
  const linkTo = (person) => link(nameOf(person), () => visit(person));
  const tops = [];
  const reports = new Map();
  for (const person of everyone) {
    if (parents[person] < 0) tops.push(person);
    else if (reports.has(parents[person])) reports.get(parents[person]).push(person);
    else reports.set(parents[person], [person]);
  }
  const tree = byId("tree");
  const onRoute = new Set(route);
  const open = new Set(tops.length < 10 ? tops : []);
  let listed = [];
  let selected = tops[0];

  function chainAbove(person) {
    const chain = [];
    for (let up = parents[person]; up >= 0; up = parents[up]) chain.push(up);
    return chain.reverse();
  }

  function relist() {
    listed = [];
    for (const waiting = [...tops].reverse(); waiting.length;) {
      const person = waiting.pop();
      listed.push(person);
      const team = open.has(person) ? (reports.get(person) ?? []) : [];
      for (let at = team.length - 1; at >= 0; at--) waiting.push(team[at]);
    }
    byId("rows").style.height = `${listed.length * ROW}px`;
    drawRows();
  }

  // Only the rows in sight are in the document, indented from the highest of them.
  function drawRows() {
    const first = Math.max(0, Math.floor(tree.scrollTop / ROW) - 2);
    const inSight = listed.slice(first, first + tree.clientHeight / ROW + 5);
    const [highest, lowest] = [Math.min, Math.max].map((pick) =>
      pick(...inSight.map((person) => layers[person])),
    );
    const indent = Math.min(18, tree.clientWidth / 3 / (lowest - highest || 1));
    const room = tree.clientWidth - indent * (lowest - highest) - FOLD_WIDTH;
    const names = shortenedApart(
      inSight.map((person) => linesOf(person).join(" · ") || ids[person]),
      Math.max(12, Math.floor(room / LETTER_WIDTH)),
    );
    fill(
      byId("rows"),
      inSight.map((person, at) => {
        const depth = layers[person] - highest;
        const fold = html(
          "span",
          { class: "fold", "aria-hidden": true },
          reports.has(person) ? (open.has(person) ? "▾" : "▸") : "",
        );
        const sizes = direct[person]
          ? ` · ${grouped(direct[person])} direct, ${grouped(totals[person])} in all`
          : "";
        return html(
          "div",
          {
            id: `person-${person}`,
            role: "treeitem",
            title: linesOf(person).join(", "),
            class: onRoute.has(person) ? "on-route" : null,
            "aria-level": layers[person],
            "aria-selected": person === selected,
            "aria-expanded": reports.has(person) ? open.has(person) : null,
            style: `top: ${(first + at) * ROW}px; padding-left: ${depth * indent}px`,
            onclick: (event) => {
              if (event.target === fold || !open.has(person)) toggle(person);
              select(person);
              if (event.target !== fold) raise(byId("person-panel"));
            },
          },
          fold,
          html("span", { class: "name" }, joined(names[at].split(" · "), " · ")),
          html("span", { class: "quiet" }, `layer ${layers[person]}${sizes}`),
        );
      }),
    );
  }

  function toggle(person) {
    if (!open.delete(person)) open.add(person);
    relist();
  }

  function drawPerson(person) {
    const [team, chain] = [reports.get(person) ?? [], chainAbove(person)];
    const facts = [
      ["id", ids[person]],
      [
        "manager",
        chain.length
          ? linkTo(parents[person])
          : layers[person] > 1 || data.people.hasRoot
            ? "outside this page"
            : "none",
      ],
      ["layer", `${layers[person]}${data.people.hasRoot ? " of this team" : ""}`],
      [
        "direct reports",
        grouped(direct[person]) +
          (team.length < direct[person] ? ` (${grouped(team.length)} on this page)` : ""),
      ],
      ["whole team", grouped(totals[person])],
      ...(group ? [[group.name, group.values[person] || "blank"]] : []),
      ...(direct[person] ? sums : []).map(({ name, below }) => [`${name} below`, below[person]]),
    ];
    const links = (title, tag, people, size) =>
      !people.length
        ? []
        : html(
            "details",
            { open: people.length <= 12 ? "" : null },
            html(
              "summary",
              {},
              size > people.length ? `${title}: ${people.length} of ${grouped(size)}` : title,
            ),
            html(
              tag,
              { class: "chain" },
              people.map((each) => html("li", {}, linkTo(each))),
            ),
          );
    const hadFocus = byId("person").contains(document.activeElement);
    const heading = html("h2", { tabindex: -1 }, linesOf(person)[0] ?? ids[person]);
    fill(
      byId("person"),
      [
        heading,
        ...linesOf(person)
          .slice(1)
          .map((line) => html("p", {}, line)),
        html(
          "dl",
          {},
          facts.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
        ),
        links("Chain of managers", "ol", chain.slice(-MOST_LINKS), chain.length),
        links("Direct reports", "ul", team.slice(0, MOST_LINKS), team.length),
      ].flat(),
    );
    byId("person-panel").scrollTop = 0;
    if (hadFocus) heading.focus({ preventScroll: true });
  }

  // Someone who is below the picture's layers is marked by the box of their nearest manager in it.
  function markInPicture(person) {
    const boxOf = (each) => data.stage.boxes?.filter(([own]) => own === each) ?? [];
    const [[own, x, y, width, height] = []] = [person, ...chainAbove(person).reverse()].flatMap(
      boxOf,
    );
    const look = {
      id: "selected",
      class: "thin",
      stroke: "#0072b2",
      "stroke-width": 4,
      "stroke-dasharray": own === person ? null : 8,
    };
    fill(byId("overlay"), width ? [svg("rect", { x, y, width, height, rx: 5, ...look })] : []);
    if (width) stage.follow(x + width / 2, y + height / 2);
  }

  function select(person, centre = false) {
    selected = person;
    const closed = chainAbove(person).filter((manager) => !open.has(manager));
    closed.forEach((manager) => open.add(manager));
    if (closed.length) relist();
    const top = listed.indexOf(person) * ROW;
    tree.scrollTop = centre
      ? top - tree.clientHeight / 2
      : Math.min(top, Math.max(tree.scrollTop, top + ROW - tree.clientHeight));
    tree.setAttribute("aria-activedescendant", `person-${person}`);
    if (history.state?.person !== person) remember({ person });
    drawRows();
    drawPerson(person);
    markInPicture(person);
  }

  // A jump is a step in the browser's history, so that Back undoes it.
  function visit(person) {
    clearTimeout(remembering);
    if (person !== selected) {
      history.replaceState({ person: selected }, "");
      history.pushState({ person }, "");
    }
    select(person, true);
    raise(byId("person-panel"));
  }

  const TYPED = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae", "’": "'" };
  const plain = (text) =>
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .replace(/[łøđıßæ’]/g, (letter) => TYPED[letter]);
  let texts = null;
  let matches = [];
  function search() {
    const query = plain(byId("search").value.trim());
    const words = query.split(/\s+/);
    texts ??= query
      ? everyone.map((person) => plain([ids[person], ...linesOf(person)].join("\n")))
      : null;
    const all = query
      ? everyone.filter((person) => words.every((word) => texts[person].includes(word)))
      : [];
    const isExact = (person) => `\n${texts[person]}\n`.includes(`\n${query}\n`);
    matches = [...all.filter(isExact), ...all.filter((person) => !isExact(person))].slice(
      0,
      MOST_RESULTS,
    );
    const more =
      all.length > MOST_RESULTS ? `; these are the first ${MOST_RESULTS}, so type more` : "";
    byId("found").textContent = !query
      ? ""
      : !all.length
        ? "No one found."
        : `${grouped(all.length)} found${more}. Enter goes to the first.`;
    fill(
      byId("results"),
      matches.map((person) =>
        html(
          "li",
          {},
          linkTo(person),
          html(
            "span",
            { class: "quiet" },
            " id ",
            isolated(ids[person]),
            ` · layer ${layers[person]}`,
          ),
        ),
      ),
    );
  }

  if (!labels.length) byId("search").placeholder = "Id";
  byId("search").oninput = search;
  byId("search").onkeydown = (event) => {
    if (event.key === "Enter" && matches.length) visit(matches[0]);
    else moveAmongResults(event);
  };
  function moveAmongResults(event) {
    const stops = [byId("search"), ...byId("results").querySelectorAll("button")];
    const down = ARROWS[event.key]?.[1];
    if (!down) return;
    event.preventDefault();
    stops[stops.indexOf(event.target) + down]?.focus();
  }
  byId("results").onkeydown = moveAmongResults;
  tree.onscroll = drawRows;
  tree.onkeydown = (event) => {
    const at = listed.indexOf(selected);
    const isOpen = open.has(selected) && reports.has(selected);
    const act = {
      ArrowDown: () => select(listed[at + 1] ?? selected),
      ArrowUp: () => select(listed[at - 1] ?? selected),
      ArrowRight: () => (isOpen ? select(listed[at + 1]) : toggle(selected)),
      ArrowLeft: () =>
        isOpen ? toggle(selected) : select(parents[selected] < 0 ? selected : parents[selected]),
      Enter: () => toggle(selected),
      Home: () => select(listed[0]),
      End: () => select(listed.at(-1)),
    }[event.key];
    if (!act || event.altKey || event.metaKey) return;
    event.preventDefault();
    act();
  };
  stage.onPoint = (x, y, isClick) => {
    const hit =
      isClick &&
      data.stage.boxes.find(
        ([, left, top, width, height]) =>
          x >= left && x <= left + width && y >= top && y <= top + height,
      );
    if (!hit) return;
    visit(hit[0]);
    byId("person-panel").scrollIntoView({ block: "nearest" });
  };

  byId("route").hidden = !route.length;
  byId("route-note").textContent = data.people.routeNote;
  fill(
    byId("route-chain"),
    route.map((person) => html("li", {}, linkTo(person))),
  );
  for (const person of route) {
    if (!open.has(parents[person])) chainAbove(person).forEach((manager) => open.add(manager));
  }
  const restore = () =>
    select(history.state?.person in ids ? history.state.person : (route[0] ?? tops[0]), true);
  addEventListener("popstate", restore);
  addEventListener("pageshow", search);
  addEventListener("resize", drawRows);
  relist();
  restore();
}
