// Shows the view that the address names. A view is `async (parameters, signal) => element`;
// the signal is aborted when the reader leaves it.

import { askView } from "./ask.js";
import { documentView } from "./document.js";
import { fill, h } from "./dom.js";
import { here, link } from "./links.js";
import { documentsView, questionsView } from "./lists.js";
import { queryView } from "./query.js";
import { traceView } from "./trace.js";
import { failure } from "./widgets.js";

// A title names no question or document: a browser's history is beyond the reach of `forget`.
const VIEWS = new Map([
  ["", { view: askView, title: "Ask", tab: "" }],
  ["trace", { view: traceView, title: "Trace", tab: "questions" }],
  ["questions", { view: questionsView, title: "Questions", tab: "questions" }],
  ["documents", { view: documentsView, title: "Documents", tab: "documents" }],
  ["document", { view: documentView, title: "Document", tab: "documents" }],
  ["query", { view: queryView, title: "SPARQL", tab: "query" }],
]);
const UNKNOWN = { view: () => Promise.reject(new Error("there is no such page")), title: "Not found" };

const main = document.querySelector("main");
let visit = null;

async function show() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const { path, parameters } = here();
  const [name, id = ""] = path.split("/");
  const { view, title, tab } = VIEWS.get(name) ?? UNKNOWN;
  main.ariaBusy = "true";
  const content = await view({ ...parameters, id }, signal).catch((error) =>
    h("div.column.stack", h("h1", "This cannot be shown"), failure(error)),
  );
  if (signal.aborted) return;
  fill(main, content).ariaBusy = "false";
  document.title = `${title} ${id.slice(0, 8)} · wherefrom`;
  for (const anchor of document.querySelectorAll(".masthead nav a")) {
    anchor.ariaCurrent = anchor.hash === link(tab) ? "page" : null;
  }
  scrollTo(0, 0);
  const first =
    main.querySelector("[data-first]") ?? Object.assign(main.querySelector("h1"), { tabIndex: -1 });
  first.focus({ preventScroll: true });
}

addEventListener("hashchange", show);
show();
