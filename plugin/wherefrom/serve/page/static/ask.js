// The question box, and a question's progress until its trace can take over.

import { get, messages } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { link, redraw, traceLink } from "./links.js";
import { questionList } from "./lists.js";
import { STEPS, stepIn, steps } from "./steps.js";
import { chooseCollection, count, failure, later, notice } from "./widgets.js";

const RECENT = 5;
let draft = "";

export async function askView(parameters, signal) {
  const { collection, menu } = await chooseCollection(parameters, signal);
  const box = h("textarea", {
    rows: 2,
    dir: "auto",
    required: true,
    "aria-label": "Question",
    "data-first": true,
    placeholder: "Ask about your documents and graphs",
    oninput: () => (draft = box.value),
    onkeydown(event) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      box.form.requestSubmit();
    },
  });
  box.value = draft;
  const asOf = h("input", { type: "date" });
  const problems = h("div");

  async function onsubmit(event) {
    event.preventDefault();
    const documents = parameters.document ? [parameters.document] : [];
    // The end of that day where the reader is, which need not be where the server is.
    const moment = asOf.value && new Date(`${asOf.value}T23:59:59.999`).toISOString();
    try {
      await follow(
        { query: box.value.trim(), collection, documents, as_of: moment, streaming: true },
        view,
        signal,
      );
    } catch (error) {
      fill(problems, failure(error));
      fill(view, start);
      box.focus();
    }
  }

  const options = h("div.row", menu, h("label.inline", "As of", asOf), h("button.primary.last", "Ask"));
  const start = h(
    "div.column.stack.ask",
    h("h1", "Ask, and see where the answer comes from"),
    later(get("sources", { collection }, signal).then(holdings), "\u00a0"),
    parameters.document && scope(parameters.document, collection),
    h("form.card.question-box", { onsubmit }, box, options),
    problems,
    later(get("sessions", {}, signal).then(recent), null),
  );
  const view = h("div", start);
  return view;
}

/** Reads to the end even if the reader leaves, since hanging up would interrupt the question. */
async function follow(question, view, signal) {
  const done = [];
  const progress = h("div", steps(done, "running"));
  const text = h("p.answer-text", { dir: "auto" });
  const heading = h("h1", { dir: "auto", tabindex: -1 }, question.query);
  const answer = h("section.card.answer", { hidden: true }, h("h2", "Answer"), text);
  const head = h("header.trace-head", h("p.meta", "Asking…"), heading);
  fill(view, h("div.trace.stack", head, progress, h("div.trace-body", answer)));
  heading.focus();
  try {
    for await (const message of messages(question)) {
      if (signal.aborted) continue;
      if (message.message_type === "explain") {
        if (!done.length) history.pushState(null, "", traceLink(message.explain_id));
        done.push(stepIn(message, done.length));
        fill(progress, steps(done, "running"));
        announce(`${STEPS[done.length - 1]}: ${done.at(-1)}`);
      } else if (message.response) {
        answer.hidden = false;
        text.append(message.response);
      }
    }
  } catch (error) {
    if (!done.length) throw error; // else the stored trace says how far it got
  }
  if (signal.aborted) return;
  draft = "";
  redraw();
}

function holdings({ documents, graphs }) {
  if (!documents && !graphs) {
    const advice = [
      "Add documents with ",
      h("code", "wherefrom ingest"),
      ", or RDF with ",
      h("code", "wherefrom load"),
      ".",
    ];
    return notice("plain", "This collection is empty.", advice);
  }
  const sources = [documents && count(documents, "document"), graphs && count(graphs, "graph")];
  return h(
    "p.quiet",
    `Every answer cites its evidence, drawn from ${sources.filter(Boolean).join(" and ")}.`,
  );
}

function scope(document, collection) {
  const widen = h("a", { href: link("", { collection }) }, "Ask all documents");
  return notice("plain", "From one document only:", h("code", document), " ", widen);
}

function recent({ items }) {
  if (!items.length) return null;
  const head = h(
    "div.row",
    h("h2", "Recent questions"),
    h("a.last", { href: link("questions") }, "All questions"),
  );
  return h("section.recent", head, questionList(items.slice(0, RECENT)));
}
