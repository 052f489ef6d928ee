// The SPARQL box. A ready-made query is written into it, so that it can be read and changed.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { note } from "./links.js";
import { results } from "./results.js";
import { chooseCollection, later } from "./widgets.js";

let draft = `# The latest questions. Common prefixes, such as tg:, prov: and wf:, are declared already.
SELECT ?session ?question ?asked WHERE {
  ?session tg:query ?question ; prov:startedAtTime ?asked .
}
ORDER BY DESC(?asked)
LIMIT 20`;

/** The address may give `name`, and a value for any parameter or kind of parameter, as in `$session`. */
export async function queryView(parameters, signal) {
  const [{ collection, menu }, queries] = await Promise.all([
    chooseCollection(parameters, signal),
    get("queries", {}, signal),
  ]);
  const output = h("div");
  const box = h("textarea.code", {
    rows: 12,
    dir: "ltr",
    spellcheck: "false",
    autocapitalize: "off",
    required: true,
    "aria-label": "SPARQL query",
    oninput: () => (draft = box.value),
    onkeydown: (event) =>
      event.key === "Enter" && (event.ctrlKey || event.metaKey) && box.form.requestSubmit(),
  });
  box.value = draft;
  let running = null;
  signal.addEventListener("abort", () => running?.abort());

  /** Hanging up on an earlier query makes the server stop it. */
  function run(text) {
    running?.abort();
    const own = (running = new AbortController());
    const stop = ["Running… ", h("button", { onclick: () => own.abort() }, "Stop")];
    fill(
      output,
      later(
        text(own.signal).then((query) => results(query, own.signal)),
        stop,
      ),
    );
  }

  function runNamed(name, values) {
    note({ name, ...values });
    run(async (own) => {
      const { query } = await get(`queries/${encodeURIComponent(name)}`, { collection, ...values }, own);
      return (box.value = draft = query.trim());
    });
  }

  function onsubmit(event) {
    event.preventDefault();
    note({ name: null });
    run(async () => box.value);
  }

  const controls = h(
    "div.row",
    h("span.quiet", "Reads all graphs of the store. Ctrl+Enter runs it."),
    h("button.primary.last", "Run"),
  );
  return h(
    "div.stack",
    h("div.row", h("h1", "SPARQL"), h("div.last", menu)),
    h(
      "div.workbench",
      readyMade(queries, parameters, runNamed),
      h("form.card.stack.tight", { onsubmit }, h("h2", "Query"), box, controls),
    ),
    output,
  );
}

function readyMade(queries, parameters, run) {
  const known = { ...parameters };
  const valueOf = ({ name, kind }) => known[`$${name}`] ?? known[`$${kind}`];
  const fits = (query) => query.parameters.length > 0 && query.parameters.every(valueOf);
  const named = queries.find(({ name }) => name === parameters.name);
  const first = named ?? queries.find(fits) ?? queries[0];
  const options = queries.map((query) => h("option", { selected: query === first }, query.name));
  const menu = h("select", { "aria-label": "Ready-made query", onchange: showFields }, options);
  const fields = h("div.stack.tight");
  const form = h(
    "form.card.stack.tight",
    { onsubmit },
    h("h2", "Ready-made"),
    menu,
    fields,
    h("div", h("button", "Write and run")),
  );

  function showFields() {
    const query = queries[menu.selectedIndex];
    const inputs = query.parameters.map((parameter) => {
      const name = `$${parameter.name}`;
      const oninput = ({ target }) => (known[name] = target.value);
      const input = h("input", {
        name,
        required: true,
        dir: "auto",
        spellcheck: "false",
        value: valueOf(parameter),
        oninput,
      });
      return h("label.field", parameter.name, input, h("span.quiet", parameter.meaning));
    });
    fill(fields, h("p", query.question), inputs);
  }

  function onsubmit(event) {
    event?.preventDefault();
    run(menu.value, Object.fromEntries(new FormData(form)));
  }

  if (!first) return null;
  showFields();
  if ((named || fits(first)) && first.parameters.every(valueOf)) onsubmit();
  return form;
}
