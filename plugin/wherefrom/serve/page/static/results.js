// The result of a query: a table, true or false, or Turtle.

import { sparql } from "./api.js";
import { announce, fill, h, saveFile } from "./dom.js";
import { traceLink } from "./links.js";
import { action, count, table } from "./widgets.js";

const ROWS = 200; // shown at first, and added by each click
const CHARACTERS = 100_000; // of Turtle
const SESSION = /^urn:trustgraph:session:[\da-f-]{36}$/;

export async function results(query, signal) {
  const response = await sparql(query, "application/sparql-results+json, text/turtle", signal);
  if (!response.headers.get("content-type").includes("json")) return graph(await response.text());
  const result = await response.json();
  if ("boolean" in result) return card(String(result.boolean));
  return solutions(query, result.head.vars, result.results.bindings);
}

function card(summary, download, ...content) {
  announce(`Result: ${summary}`);
  return h(
    "section.card.stack.tight.result",
    { "aria-label": "Result" },
    h("div.row", h("strong", summary), h("div.last", download)),
    content,
  );
}

function graph(turtle) {
  const download = h(
    "button",
    { onclick: () => saveFile(new Blob([turtle]), "result.ttl") },
    "Download Turtle",
  );
  const cut = turtle.length > CHARACTERS;
  const summary = turtle.trim()
    ? `A graph${cut ? ", of which only the start is shown" : ""}`
    : "An empty graph";
  return card(summary, download, h("pre.sheet", turtle.slice(0, CHARACTERS)));
}

function solutions(query, names, rows) {
  const problems = h("div");
  const download = action("Download CSV", problems, async () =>
    saveFile(await (await sparql(query, "text/csv")).blob(), "result.csv"),
  );
  const grid = h("div.scrolls", { tabindex: 0, role: "region", "aria-label": "Rows" });
  const more = h("div.row");
  function show(limit) {
    const cells = rows
      .slice(0, limit)
      .map((row) => names.map((name) => Object.hasOwn(row, name) && h("div", term(row[name]))));
    fill(grid, table(names, cells));
    const onclick = () => {
      grid.focus({ preventScroll: true });
      show(limit + ROWS);
    };
    fill(
      more,
      limit < rows.length && [
        h("span.quiet", `The first ${count(limit, "row")}`),
        h("button", { onclick }, "Show more"),
      ],
    );
  }
  show(ROWS);
  return card(count(rows.length, "row"), download, problems, grid, more);
}

/** Only a session is a link: any other IRI is a document's say-so, and could lead anywhere. */
function term({ type, value, "xml:lang": language }) {
  if (type === "triple")
    return ["<<( ", [value.subject, value.predicate, value.object].map((each) => [term(each), " "]), ")>>"];
  if (type === "bnode") return h("code", `_:${value}`);
  if (type === "uri")
    return SESSION.test(value) ? h("a", { href: traceLink(value) }, h("code", value)) : h("code", value);
  return [h("bdi", value), language && h("span.quiet", ` @${language}`)];
}
