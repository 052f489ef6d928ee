// The answer, with a button for each citation.

import { h } from "./dom.js";
import { isStale } from "./inspector.js";
import { tag } from "./widgets.js";

const MARKS = /( ?\[(?:\d+|unsupported)\])/;

export function answerCard(trace, open) {
  const pieces = trace.answer
    .split(MARKS)
    .map((piece, place) => (place % 2 ? mark(piece, trace, open) : piece));
  const advice =
    "Nothing was made up in its place. Try the words that your sources use, or another collection.";
  return h(
    "section.card.answer",
    h("h2", trace.status === "no-evidence" ? "No evidence" : "Answer"),
    h("p.answer-text", { dir: "auto" }, pieces),
    trace.status === "no-evidence" && h("p.quiet", advice),
  );
}

/** A number in brackets that the trace does not record as cited is a source's own, and stays text. */
function mark(piece, trace, open) {
  const inside = piece.trim().slice(1, -1);
  const number = trace.cited.find((cited) => String(cited) === inside);
  if (number) {
    const stale = isStale(trace.edges[number - 1]);
    const label = `Citation ${number}${stale ? ", stale" : ""}`;
    const attributes = {
      type: "button",
      "aria-label": label,
      "data-edges": number,
      onclick: () => open(number),
    };
    return h("span.unbroken", "\u00a0", h(`button.number${stale ? ".stale" : ""}`, attributes, number));
  }
  return inside === "unsupported" && trace.unsupported.length ? [" ", tag("unsupported", "warn")] : piece;
}
