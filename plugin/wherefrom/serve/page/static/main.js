// Shows the view that the address names. A view is `async (parameters, signal) => element`;
// the signal is aborted when the reader leaves it.

import { get } from "./api.js";
import { askView } from "./ask.js";
import { documentView } from "./document.js";
import { announce, fill, h } from "./dom.js";
import { here, link, note } from "./links.js";
import { documentsView, questionsView } from "./lists.js";
import { keep, recall, thisEntry } from "./memory.js";
import { currentPlace, returnTo, reveal } from "./places.js";
import { queryView } from "./query.js";
import { traceView } from "./trace.js";
import { allowUploads } from "./uploads.js";
import { changesView } from "./versions.js";
import { failure } from "./widgets.js";

// A title names no question or document: a browser's history is beyond the reach of `forget`.
const VIEWS = new Map([
  ["", { view: askView, title: "Ask", tab: "" }],
  ["trace", { view: traceView, title: "Trace", tab: "questions" }],
  ["questions", { view: questionsView, title: "Questions", tab: "questions" }],
  ["documents", { view: documentsView, title: "Documents", tab: "documents" }],
  ["document", { view: documentView, title: "Document", tab: "documents" }],
  ["changes", { view: changesView, title: "Changes", tab: "documents" }],
  ["query", { view: queryView, title: "SPARQL", tab: "query" }],
]);
const UNKNOWN = { view: () => Promise.reject(new Error("there is no such page")), title: "Not found" };

const main = document.querySelector("main");
let visit = null;
let shown = null; // the name under which the place in the view on show is kept

async function show() {
  leave();
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [name, id = ""] = here().path.split("/");
  const { view, title, tab } = VIEWS.get(name) ?? UNKNOWN;
  let collections = [];
  main.ariaBusy = "true";

  async function draw() {
    const overview = await get("overview", {}, signal);
    collections = overview.collections;
    allowUploads(overview.uploads);
    const last = recall("collection");
    note({ collection: here().parameters.collection ?? (collections.includes(last) ? last : collections[0]) });
    return view({ ...here().parameters, id }, signal);
  }

  const content = await draw().catch((error) =>
    h("div.column.stack", h("h1", "This cannot be shown"), failure(error)),
  );
  if (signal.aborted) return;
  fill(main, content).ariaBusy = "false";
  document.title = `${title} ${id.slice(0, 8)} · wherefrom`;
  masthead(tab, collections);
  const first =
    main.querySelector("[data-first]") ?? Object.assign(main.querySelector("h1"), { tabIndex: -1 });
  first.focus({ preventScroll: true });
  const place = recall((shown = thisEntry("place")));
  if (place) return returnTo(place, signal);
  scrollTo(0, 0);
  const landing = main.querySelector("[data-landing]");
  if (landing) reveal(landing, landing.dataset.landing);
}

function leave() {
  if (shown) keep(shown, currentPlace());
  shown = null;
}

/** A view may have corrected the address, as a trace does, so this reads it again. */
function masthead(tab, collections) {
  const { collection } = here().parameters;
  keep("collection", collection ?? null);
  for (const anchor of document.querySelectorAll(".masthead [data-tab]")) {
    anchor.href = link(anchor.dataset.tab);
    anchor.ariaCurrent = anchor.closest("nav") && anchor.dataset.tab === tab ? "page" : null;
  }
  const names = [...new Set([...collections, collection])].filter(Boolean);
  const options = names.map((name) => h("option", { value: name, selected: name === collection }, name));
  const onchange = ({ target }) => (location.hash = link(tab ?? "", { collection: target.value }));
  fill(
    document.getElementById("collection"),
    names.length > 1
      ? h("label.inline", "Collection", h("select", { onchange, "aria-label": "Collection" }, options))
      : collection && h("span.inline", "Collection", h("bdi", collection)),
  );
}

addEventListener("hashchange", show);
addEventListener("pagehide", leave);
addEventListener("erasure", ({ detail }) => {
  announce("");
  if (!detail.redraws) return;
  fill(main);
  show();
});
// A tab that was left open learns of an erasure as soon as it is looked at.
addEventListener("visibilitychange", () => document.hidden || get("overview").catch(() => null));
show();
