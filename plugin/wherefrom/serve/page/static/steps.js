// The four steps of a question, as they arrive or as they were stored.

import { h } from "./dom.js";
import { count } from "./widgets.js";

export const STEPS = ["Session", "Retrieval", "Selection", "Answer"];
const ENDINGS = { uncertain: "Not confirmed", "no-evidence": "No evidence" };
const TG = "https://trustgraph.ai/ns/";

const opened = "Question recorded";
const retrieved = (edges) => `${count(edges, "edge")} retrieved`;
const selected = (edges) => `${count(edges, "edge")} selected`;

/** `done` says what each finished step did. `status` is the trace's, and describes the step after them. */
export function steps(done, status) {
  const next =
    status === "running"
      ? ["working", "Working…"]
      : ["stopped", status === "failed" ? "Failed" : "Interrupted"];
  const rest = ["ahead", status === "running" ? "Waiting" : "Not reached"];
  const items = STEPS.map((name, index) => {
    const [state, detail] = index < done.length ? ["done", done[index]] : index === done.length ? next : rest;
    return h(`li.${state}`, h("span.step-name", name), " ", h("span.step-detail", detail));
  });
  return h(`ol.steps${status in ENDINGS ? ".unanswered" : ""}`, { "aria-label": "Steps" }, items);
}

export function stepsOf(trace) {
  const said = ENDINGS[trace.status] ?? `${count(trace.cited.length, "edge")} cited`;
  return [
    opened,
    trace.candidates && retrieved(trace.candidates.length),
    trace.selector && selected(trace.edges.length),
    trace.answerer && said,
  ].filter(Boolean);
}

/** What step number `index` did, read from its `explain` message. */
export function stepIn(message, index) {
  const objects = (name) => message.explain_triples.filter(({ p }) => p.i === TG + name).map(({ o }) => o);
  if (index === 1) return retrieved(Number(objects("edgeCount")[0].v));
  if (index === 2) return selected(objects("selectedEdge").length);
  return index === 0 ? opened : "Written";
}
