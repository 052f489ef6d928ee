// The menu of ready-made queries, with a field for each parameter.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { failure, time } from "./widgets.js";

const PAUSE = 250; // milliseconds of no typing before a search
const PICKERS = {
  session: {
    path: "sessions",
    nouns: "questions",
    option: ({ session, question, asked }) => [session, `${question} (${time(asked).textContent})`],
  },
  document: {
    path: "documents",
    nouns: "documents",
    option: ({ document, title, file }) => [document, file && file !== title ? `${title} (${file})` : title],
  },
};

/** With `starts`, it runs the query that the address names or has all the values for. */
export function readyMade(queries, parameters, run, starts, signal) {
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

  function field(parameter) {
    const name = `$${parameter.name}`;
    const attributes = { name, required: true, oninput: ({ target }) => (known[name] = target.value) };
    if (Object.hasOwn(PICKERS, parameter.kind)) {
      const menu = h("select", { ...attributes, "aria-label": parameter.name });
      return picker(PICKERS[parameter.kind], menu, valueOf(parameter), parameters.collection, signal);
    }
    const input = h("input", { ...attributes, dir: "auto", spellcheck: "false", value: valueOf(parameter) });
    return h("label.field", parameter.name, input, parameter.kind === "iri" && h("span.quiet", "An IRI"));
  }

  function showFields() {
    const query = queries[menu.selectedIndex];
    fill(fields, h("p", query.question), query.parameters.map(field));
  }

  function onsubmit(event) {
    event?.preventDefault();
    run(menu.value, Object.fromEntries(new FormData(form)));
  }

  if (!first) return null;
  showFields();
  if (starts && (named || fits(first)) && first.parameters.every(valueOf)) onsubmit();
  return form;
}

/** A menu of the first page of a list, and a search box to reach the rest. */
function picker({ path, nouns, option }, menu, chosen, collection, signal) {
  const problems = h("div");
  const load = (search) => get(path, { collection, search }, signal);
  let latest = null;
  let timer = null;

  async function offer(search, kept) {
    const mine = (latest = Promise.all([load(search), kept && load(kept)]));
    try {
      const [{ items, total }, own] = await mine;
      if (mine !== latest) return;
      const listed = [...(own?.items ?? []), ...items].map(option);
      const labels = new Map([...(kept ? [[kept, kept]] : []), ...listed]);
      const rest = total > items.length ? `Search for the other ${total - items.length}` : `No ${nouns} found`;
      fill(
        menu,
        [...labels].map(([value, label]) => h("option", { value }, label)),
        (total > items.length || !labels.size) && h("option", { value: "", disabled: true }, rest),
      );
      fill(problems);
    } catch (error) {
      fill(problems, error.name !== "AbortError" && failure(error));
    }
  }

  function oninput({ target }) {
    clearTimeout(timer);
    timer = setTimeout(() => offer(target.value), PAUSE);
  }

  fill(menu, chosen && h("option", { value: chosen }, chosen));
  offer("", chosen);
  const label = `Search ${nouns}`;
  const search = h("input", { type: "search", dir: "auto", placeholder: label, "aria-label": label, oninput });
  return h("div.field", search, menu, problems);
}
