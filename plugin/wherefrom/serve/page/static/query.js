// The SPARQL box. A ready-made query, or an answer's, is written into it, so that it can be read and changed.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { editor } from "./editor.js";
import { note } from "./links.js";
import { keep, recall, thisEntry } from "./memory.js";
import { readyMade } from "./ready-made.js";
import { results } from "./results.js";
import { later } from "./widgets.js";

const FIRST = `# The latest questions. Common prefixes, such as tg:, prov: and wf:, are declared already.
SELECT ?session ?question ?asked WHERE {
  ?session tg:query ?question ; prov:startedAtTime ?asked .
}
ORDER BY DESC(?asked)
LIMIT 20`;

/** The address may give `answer`, a session whose query is wanted; or `name` and parameters, as in `$session`. */
export async function queryView(parameters, signal) {
  const { collection, answer } = parameters;
  const { queries, prefixes } = await get("queries", {}, signal);
  const [written, ran] = [thisEntry("query"), thisEntry("ran")];
  const output = h("div");
  const box = editor("SPARQL query", remember);
  let running = null;
  signal.addEventListener("abort", () => running?.abort());

  /** For this entry of the history, and as the start of any new one. */
  function remember(text) {
    keep(written, text);
    keep("query", text);
  }

  /** Hanging up on an earlier query makes the server stop it. */
  function run(text) {
    running?.abort();
    const own = (running = new AbortController());
    keep(ran, null);
    async function work() {
      const query = await text(own.signal);
      const result = await results(query, prefixes, own.signal).catch((error) => {
        if (error.line && query === box.read()) box.point(error);
        throw error;
      });
      keep(ran, query);
      return result;
    }
    fill(output, later(work(), ["Running… ", h("button", { onclick: () => own.abort() }, "Stop")]));
  }

  function writeAndRun(path, values = {}) {
    run(async (own) => {
      const { query } = await get(path, { collection, ...values }, own);
      if (!query) throw new Error("this answer has no query, or it was erased");
      box.write(query.trim());
      remember(box.read());
      return box.read();
    });
  }

  function runNamed(name, values) {
    note({ name, ...values });
    writeAndRun(`queries/${encodeURIComponent(name)}`, values);
  }

  function onsubmit(event) {
    event.preventDefault();
    remember(box.read());
    run(async () => box.read());
  }

  const [returning, last] = [recall(written), recall(ran)];
  box.write(returning ?? recall("query") ?? FIRST);
  if (returning === null && answer) writeAndRun(`traces/${encodeURIComponent(answer)}`);
  else if (last && last === returning) run(async () => last);
  const controls = h("div.row", h("span.quiet", "Ctrl+Enter runs it."), h("button.primary.last", "Run"));
  return h(
    "div.stack",
    h(
      "header",
      h("h1", "SPARQL"),
      h("p.quiet", [
        "A query reads all collections, with their traces. Ready-made ones are written for ",
        h("bdi.title", collection),
        ".",
      ]),
    ),
    h(
      "div.workbench",
      readyMade(queries, parameters, runNamed, returning === null && !answer, signal),
      h("form.card.stack.tight", { onsubmit }, h("h2", "Query"), box.element, controls),
    ),
    output,
  );
}
