// The answer, with a button for each citation, and how far it can be trusted.

import { blocks } from "./blocks.js";
import { h } from "./dom.js";
import { grid } from "./grid.js";
import { isStale } from "./inspector.js";
import { link, uuidOf } from "./links.js";
import { worded } from "./messages.js";
import { count, notice, tag } from "./widgets.js";

const MARKS = /( ?\[(?:\d+|unsupported)\])/;
const HEADINGS = { uncertain: "Not sure", "no-evidence": "No evidence" };
const ROWS = 20;

export function answerCard(trace, open) {
  const { status, why, confidence } = trace;
  const inline = (text) =>
    text.split(MARKS).map((piece, place) => (place % 2 ? mark(piece, trace, open) : piece));
  // The text names the store for a terminal's sake; the page can say what was asked.
  const text = status === "no-evidence" ? h("p", nothingIn(trace)) : blocks(trace.answer, inline);
  return h(
    `section.card.answer${status === "uncertain" ? ".unsure.warn" : ""}`,
    h(
      "div.row",
      h("h2", HEADINGS[status] ?? "Answer"),
      confidence !== null && status !== "no-evidence" && likelihood(confidence),
    ),
    h("div.answer-text", text),
    why && !(status !== "no-evidence" && trace.answer.includes(why)) && because(why),
    trace.complete === false && notice("warn", "Incomplete.", "A limit cut this list short."),
    trace.table && table(trace.table),
    trace.query && h("p", h("a", { href: link("query", { answer: uuidOf(trace.session) }) }, "Open its query")),
    status === "no-evidence" && h("p.quiet", advice(trace)),
  );
}

function because(why) {
  return h("p.why", { dir: "auto" }, h("strong", "Why: "), worded(why, { capital: false }));
}

/** Rounded down, and never to a certainty. */
export function percent(confidence) {
  return `${Math.min(Math.floor(confidence * 100), 99)}%`;
}

function likelihood(confidence) {
  const title = "The estimated chance that this is the right answer";
  return h("span.quiet.last.confidence", { title }, `Confidence ${percent(confidence)}`);
}

function nothingIn({ only_documents: chosen, collection }) {
  const where = chosen.length ? (chosen.length > 1 ? "these documents" : "this document") : null;
  return ["Nothing in ", where ?? ["the collection ", h("bdi.title", collection)], " answers this."];
}

function advice({ only_documents: chosen }) {
  const widen = chosen.length ? h("a", { href: link("") }, "ask all documents") : "another collection";
  return ["Nothing was made up in its place. Try the words that your sources use, or ", widen, "."];
}

function table({ columns, rows }) {
  const text = (value) => String(value ?? "");
  const { controls, content } = grid(columns, rows, { cell: (value) => h("bdi", text(value)), text, step: ROWS });
  return h(
    "div.stack.tight.answer-table",
    content,
    h("div.row", h("span.quiet", count(rows.length, "row")), h("div.row.last", controls)),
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
