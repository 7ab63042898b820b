// The ranked lists beside the picture: of a maze's edits, and of a network's links.

const LISTED_AT_ONCE = 50;

// Fills a panel with the first items, and adds more at each click of its button.
function rankedList(panel, title, items, draw) {
  const [list, more] = [panel.querySelector("ol"), panel.querySelector(".more")];
  more.onclick = () => {
    const listed = list.children.length;
    list.append(...items.slice(listed, listed + LISTED_AT_ONCE).map(draw));
    const left = items.length - list.children.length;
    more.textContent = `More (${grouped(left)} left)`;
    more.hidden = !left;
  };
  more.click();
  panel.hidden = !items.length;
  panel.querySelector("summary").textContent = title;
}

const swatch = ([title, colour]) => html("i", { style: `background: ${colour}`, title });

const outcomeText = (length, count) =>
  length === null ? "no path" : `length ${length}, ${counted(BigInt(count), "shortest path")}`;

// Scrolls to a mark in the picture. Where the list stands beside the picture, that would move the
// list from under the pointer, so the page stays put while any of the picture is in sight.
function bringIntoSight(mark) {
  const [picture, side] = [byId("stage"), document.querySelector("aside")].map((node) =>
    node.getBoundingClientRect(),
  );
  const isBeside = side.left >= picture.right;
  if (!isBeside || picture.bottom < 0) mark.scrollIntoView({ block: "nearest" });
}

if (data.linkEdits) {
  const title = `${counted(data.linkEdits.length, "closure")} would harm, the worst first`;
  rankedList(byId("edits"), title, data.linkEdits, ({ ends, shade, length, count }) =>
    html("li", {}, swatch(shade), joined(ends, " – "), `: ${outcomeText(length, count)}`),
  );
}
