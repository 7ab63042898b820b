// The figures at the top, and the tables at the bottom.

fill(
  byId("figures"),
  data.figures.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))),
);
fill(
  byId("notices"),
  data.notices.map((text) => html("p", {}, text)),
);

function tableOf({ columns, rows, bars, own }) {
  const bar = (at) =>
    html("td", { class: "bar" }, html("div", { style: `width: ${100 * bars[at]}%` }));
  return html(
    "table",
    {},
    html(
      "tr",
      {},
      columns.map((name) => html("th", { scope: "col" }, name)),
    ),
    rows.map((cells, at) =>
      html(
        "tr",
        { "aria-current": at === own ? "true" : null },
        cells.map((cell) => html("td", {}, cell)),
        bars ? bar(at) : [],
      ),
    ),
  );
}

fill(
  byId("tables"),
  data.tables.map((table) =>
    html(
      "section",
      { id: table.id },
      html("h2", {}, table.title),
      html("div", { class: "scroll" }, tableOf(table)),
      html(
        "p",
        { class: "quiet" },
        Number.isInteger(table.own) ? "This page's budget is marked. " : "",
        table.note ?? "",
      ),
    ),
  ),
);
