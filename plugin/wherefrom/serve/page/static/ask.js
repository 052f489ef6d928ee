// The question box, and a question's progress until its trace can take over.

import { get, messages } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { link, redraw, traceLink } from "./links.js";
import { questionList, unread } from "./lists.js";
import { keep, recall } from "./memory.js";
import { STEPS, stepIn, steps } from "./steps.js";
import { dropZone, takesUploads } from "./uploads.js";
import { count, failure, later, notice } from "./widgets.js";

const RECENT = 5;

export async function askView({ collection, document }, signal) {
  const only = document && (await chosen(document, collection, signal));
  const held = await get("sources", { collection }, signal);
  if (!held.documents && !held.graphs) return welcome(collection);
  const box = h("textarea", {
    rows: 2,
    dir: "auto",
    "aria-label": "Question",
    "data-first": true,
    placeholder: only ? "Ask about this document" : "Ask about your documents and graphs",
    oninput: () => keep("question", box.value),
    onkeydown(event) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      box.form.requestSubmit();
    },
  });
  box.value = recall("question") ?? "";
  const asOf = h("input", { type: "date", min: "1970-01-01", max: "9998-12-31" });
  const problems = h("div");

  function refuse(error, control) {
    fill(problems, failure(error));
    fill(view, start);
    control.focus();
  }

  async function onsubmit(event) {
    event.preventDefault();
    const query = box.value.trim();
    if (!query) return refuse(new Error("type a question first"), box);
    if (!asOf.validity.valid) {
      return refuse(new Error("“As of” needs a real day, month and year, from 1970 on. Or clear it."), asOf);
    }
    // The end of that day where the reader is, which need not be where the server is.
    const moment = asOf.value && new Date(`${asOf.value}T23:59:59.999`).toISOString();
    const question = { query, collection, documents: only ? [document] : [], as_of: moment, streaming: true };
    await follow(question, view, signal).catch((error) => refuse(error, box));
  }

  const options = h("div.row", h("label.inline", "As of", asOf), h("button.primary.last", "Ask"));
  const start = h(
    "div.column.stack.ask",
    only ? h("h1", "Ask ", h("bdi", only.title)) : h("h1", "Ask, and see where the answer comes from"),
    only
      ? h("p.quiet", "Answers come from this document only. ", h("a", { href: link("") }, "Ask all documents"))
      : holdings(held),
    h("form.card.question-box", { onsubmit, novalidate: true }, box, options),
    problems,
    !only && later(get("sessions", { collection }, signal).then(recent), null),
  );
  const view = h("div", start);
  return view;
}

async function chosen(document, collection, signal) {
  const { items } = await get("documents", { collection, search: document }, signal);
  const found = items.find((item) => item.document === document);
  if (!found) throw new Error("this document is no longer in the collection");
  return found;
}

function welcome(collection) {
  return h(
    "div.column.stack.ask",
    h("h1", "Add documents, then ask them anything"),
    h("p.quiet", "The collection ", h("bdi.title", collection), " is empty. Every answer will quote its source."),
    takesUploads()
      ? dropZone()
      : notice("plain", "This server takes no files.", "Ask whoever runs it to add some."),
    later(get("unread", { collection }).then(unread), null),
  );
}

/** Reads to the end even if the reader leaves, since hanging up would interrupt the question. */
async function follow(question, view, signal) {
  const done = [];
  const progress = h("div", steps(done, "running"));
  const text = h("p.answer-text.arriving", { dir: "auto" });
  const heading = h("h1", { dir: "auto", tabindex: -1 }, question.query);
  const answer = h("section.card.answer", { hidden: true }, h("h2", "Writing…"), text);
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
  keep("question", "");
  redraw();
}

function holdings({ documents, graphs }) {
  const sources = [documents && count(documents, "document"), graphs && count(graphs, "graph")];
  return h(
    "p.quiet",
    `Every answer cites its evidence, drawn from ${sources.filter(Boolean).join(" and ")}.`,
  );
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
