// The chain as a graph: the answer, its edges, and their documents. The wires are SVG. The nodes are
// HTML laid over it, so that their text wraps, runs right to left and takes the focus like any other.

import { h, svg } from "./dom.js";
import { isStale, placeOf } from "./inspector.js";
import { tag, triple } from "./widgets.js";
import { arrange } from "./wires.js";

const CHANGES = { withdrawn: "withdrawn", unread: "revision unread", unknown: "attached again" };

export function chain(trace, open, signal) {
  const answer = h("div.node.answer-node", trace.status === "uncertain" ? "Closest" : trace.answerer ? "Answer" : "No answer");
  const edges = trace.edges.map((edge, index) =>
    edgeNode(edge, index + 1, trace.cited.includes(index + 1), open),
  );
  const sources = sourcesOf(trace).map((source) => ({ ...source, node: sourceNode(source, open) }));
  const wires = [
    ...edges.map((node, index) => ({ from: answer, to: node, number: index + 1 })),
    ...sources.flatMap(({ node, numbers }, lane) =>
      numbers.map((number) => ({
        from: edges[number - 1],
        to: node,
        number,
        lane: (lane + 0.5) / sources.length,
      })),
    ),
  ].map((wire) => {
    const cited = trace.cited.includes(wire.number);
    return {
      ...wire,
      cited,
      path: svg("path", { class: cited ? "cited" : "uncited", "data-edges": wire.number }),
    };
  });
  const drawing = svg("svg", { "aria-hidden": "true" });
  drawing.append(...wires.map(({ path }) => path));
  const edgeList = h(
    "ol.edge-nodes",
    { "aria-label": "Edges" },
    edges.map((node) => h("li", node)),
  );
  const sourceList = h(
    "ul.source-nodes",
    { "aria-label": "Documents" },
    sources.map(({ node }) => h("li", node)),
  );
  const graph = h("div.graph", drawing, answer, edgeList, sourceList);

  const observer = new ResizeObserver(() =>
    arrange(
      graph,
      answer,
      sources.map(({ node }) => node),
      wires,
    ),
  );
  observer.observe(edgeList);
  signal.addEventListener("abort", () => observer.disconnect());

  const key = h("p.key.last", h("span.cited", "cited"), h("span.uncited", "selected, not cited"));
  const keyed = trace.cited.length < edges.length;
  return h("section.card.chain", h("div.row", h("h2", "Chain of evidence"), keyed && key), graph);
}

/** Each version that the edges came from, in the order in which the chain reaches them. */
function sourcesOf(trace) {
  const sources = new Map();
  trace.edges.forEach((edge, index) => {
    edge.evidence.forEach((item, first) => {
      if (!sources.has(item.version)) sources.set(item.version, { first, items: [], numbers: [] });
      const { items, numbers } = sources.get(item.version);
      items.push(item);
      if (numbers.at(-1) !== index + 1) numbers.push(index + 1);
    });
  });
  return [...sources.values()];
}

function edgeNode(edge, number, cited, open) {
  return h(
    `button.node.edge-node.${cited ? "cited" : "uncited"}`,
    { type: "button", "data-edges": number, onclick: () => open(number) },
    h(`span.number${isStale(edge) ? ".stale" : ""}`, number),
    " ",
    triple(edge.labels),
    isStale(edge) && tag("stale", "warn"),
    !cited && h("span.unseen", ", not cited"),
  );
}

function sourceNode({ first, items, numbers }, open) {
  const [{ title, superseded }] = items;
  const places = placesIn(items);
  return h(
    "button.node.source-node",
    { type: "button", "data-edges": numbers.join(" "), onclick: () => open(numbers[0], first) },
    h("span.title", { dir: "auto" }, title),
    places !== "" && h("span.place", { dir: "auto" }, places),
    superseded && tag(CHANGES[superseded.change] ?? "revised since", "warn"),
    h("span.unseen", `, the source of edge ${numbers.join(", ")}`),
  );
}

function placesIn(items) {
  const pages = [...new Set(items.map(({ page }) => page))].filter(Boolean).sort((a, b) => a - b);
  if (pages.length > 1) return `Pages ${pages.join(", ")}`;
  return [...new Set(items.map(placeOf))].filter(Boolean).join("; ");
}
