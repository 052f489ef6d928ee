// The result of a query: a table, true or false, or Turtle.

import { sparql } from "./api.js";
import { announce, h, saveFile } from "./dom.js";
import { grid } from "./grid.js";
import { traceLink } from "./links.js";
import { count } from "./widgets.js";

const ROWS = 200;
const CHARACTERS = 100_000; // of Turtle
const SESSION = /^urn:trustgraph:session:[\da-f-]{36}$/;
const ACCEPT = "application/sparql-results+json;version=1.2, text/turtle;version=1.2";

export async function results(query, prefixes, signal) {
  const response = await sparql(query, ACCEPT, signal);
  if (!response.headers.get("content-type").includes("json")) return graph(await response.text());
  const result = await response.json();
  if ("boolean" in result) return card(String(result.boolean));
  const names = result.head.vars;
  const rows = result.results.bindings.map((row) => names.map((name) => Object.hasOwn(row, name) && row[name]));
  const { controls, content } = grid(names, rows, {
    cell: (value) => value && term(value, prefixes),
    text: (value) => (value ? spelt(value) : ""),
    step: ROWS,
  });
  return card(count(rows.length, "row"), controls, content);
}

function card(summary, controls, content) {
  announce(`Result: ${summary}`);
  return h(
    "section.card.stack.tight.result",
    { "aria-label": "Result" },
    h("div.row", h("strong", summary), h("div.row.last", controls)),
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

const parts = ({ subject, predicate, object }) => [subject, predicate, object];

/** Only a session is a link: any other IRI is a document's say-so, and could lead anywhere. */
function term({ type, value, "xml:lang": language }, prefixes) {
  if (type === "triple") return ["<<( ", parts(value).map((each) => [term(each, prefixes), " "]), ")>>"];
  if (type === "bnode") return h("code", `_:${value}`);
  if (type !== "uri") return [h("bdi", value), language && h("span.quiet", ` @${language}`)];
  if (SESSION.test(value)) return h("a", { href: traceLink(value) }, h("code", value));
  const [prefix, base] = Object.entries(prefixes).find(([, base]) => value.startsWith(base)) ?? [];
  return h("code", { title: prefix && value }, prefix ? `${prefix}:${value.slice(base.length)}` : value);
}

function spelt({ type, value }) {
  if (type === "triple") return `<<( ${parts(value).map(spelt).join(" ")} )>>`;
  return type === "bnode" ? `_:${value}` : value;
}
