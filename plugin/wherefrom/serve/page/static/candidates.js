// What the answer left out: the candidates that were not selected, and the fate of any fact.

import { fill, h } from "./dom.js";
import { documentLink, uuidOf } from "./links.js";
import { capitalised, worded } from "./messages.js";
import { count, facts, later, table } from "./widgets.js";

export function candidates(trace) {
  const rejected = (trace.candidates ?? []).filter((candidate) => candidate.selected_as === null);
  if (!rejected.length) return null;
  const rows = rejected.map(({ rank, score, label, sources }) => [
    rank,
    score.toFixed(2),
    h("div", { dir: "auto" }, label),
    sources.map(({ version, title }) => {
      const href = documentLink(trace.collection, version, { session: uuidOf(trace.session), candidate: rank });
      return h("a", { dir: "auto", href }, title);
    }),
  ]);
  const name = count(rejected.length, trace.selector ? "rejected candidate" : "candidate");
  const hint = trace.selector ? "retrieved, but not selected" : "retrieved; no selection was made";
  return h(
    "details.candidates",
    h("summary", name, " ", h("span.quiet", hint)),
    table(["Rank", "Score", "Edge", "Source"], rows),
  );
}

export function whyNot(read) {
  const input = h("input", { dir: "auto", required: true });
  const result = h("div", { role: "status" });
  function onsubmit(event) {
    event.preventDefault();
    fill(result, later(read("/why-not", { fact: input.value }).then(verdict), "Looking…"));
  }
  const form = h(
    "form.row.ends",
    { onsubmit },
    h("label.field.grows", "A fact that you expected", input),
    h("button", "Look for it"),
  );
  const summary = h("summary", "Why not…? ", h("span.quiet", "find the step at which a fact fell out"));
  return h("details", summary, h("div.stack.tight", form, result));
}

function verdict({ verdict, explanation, edge, source }) {
  return h(
    "div.stack.tight",
    h("p", h("strong", `${capitalised(verdict)}:`), " ", worded(explanation, { capital: false })),
    facts({ Edge: edge && h("bdi", edge), Source: source && h("bdi", source) }),
  );
}
