// One version of a document: its stored text, a page or section at a time, and its history.

import { get } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { documentLink, link, note } from "./links.js";
import { comparer } from "./versions.js";
import { facts, failure, notice, tag, time } from "./widgets.js";

const END = 1e9; // a part or sheet past the end is the last

export async function documentView(parameters, signal) {
  const { collection, session } = parameters;
  const load = (place) => get("document", { ...parameters, ...place }, signal);
  const found = await load({});
  const lost = session && !parameters.part && found.reading?.pieces.length === 1;
  const current = found.history.find(({ until }) => !until);
  const before = found.history[found.history.findIndex(({ version }) => version === found.version) - 1];
  const changes = link("changes", { old: before?.version, new: found.version });
  const buttons = h(
    "div.row",
    current &&
      h("a.button", { href: link("", { collection, document: found.document }) }, "Ask this document"),
    h("a.button", { href: link("query", { collection, $document: found.document }) }, "Query"),
    before && found.kind !== "attached" && h("a.button", { href: changes }, "What changed"),
  );
  const today =
    current && h("a", { href: documentLink(collection, current.version) }, "Open the current version");
  return h(
    "div.column.stack",
    h("h1", { dir: "auto" }, found.title),
    buttons,
    found.until &&
      notice("warn", current ? "Superseded" : "Withdrawn", "on ", time(found.until), ". ", today),
    lost && notice("warn", "Not found.", "This version does not have the quoted words."),
    found.reading && reader(found.reading, load),
    h("section.card.stack.tight", h("h2", "Provenance"), provenance(found, collection)),
  );
}

function provenance(found, collection) {
  const code = (text) => text && h("code", text);
  const versions = found.history.toReversed().map(({ version, since, until }) => {
    const when =
      version === found.version
        ? time(since)
        : h("a", { href: documentLink(collection, version) }, time(since));
    return h(
      "div",
      when,
      " ",
      !until && tag("current", "good"),
      " ",
      version === found.version && tag("shown here"),
    );
  });
  return facts({
    Document: code(found.document),
    "Read from": found.location !== found.document && code(found.location),
    "Media type": found.media_type,
    "SHA-256": code(found.sha256),
    Versions: versions,
    Changes: versions.length > 1 && found.kind !== "attached" && comparer(found.history, found.version),
  });
}

function reader(first, load) {
  const text = h("div.prose.reading", { "data-landing": "center", tabindex: -1 });
  const sheets = h("span.quiet");
  const options = first.parts.map((name, index) =>
    h("option", { value: index + 1 }, name ?? "Untitled section"),
  );
  const menu = h(
    "select.grows",
    { "aria-label": "Page or section", onchange: () => turn({ part: menu.value, sheet: 1 }) },
    options,
  );
  const buttons = [];
  let targets = null;
  let latest = null;

  function pager(where) {
    const own = ["First", "Previous", "Next", "Last"].map((name) =>
      h("button", { onclick: () => turn(targets[name], where === "below") }, name),
    );
    buttons.push(...own);
    return h("nav.row.last", { "aria-label": `Pages, ${where} the text` }, own);
  }

  function show({ part, sheet, pieces, ...reading }) {
    const previous = sheet > 1 ? { part, sheet: sheet - 1 } : part > 1 && { part: part - 1, sheet: END };
    const next =
      sheet < reading.sheets ? { part, sheet: sheet + 1 } : part < options.length && { part: part + 1, sheet: 1 };
    targets = {
      First: previous && { part: 1, sheet: 1 },
      Previous: previous,
      Next: next,
      Last: next && { part: END, sheet: END },
    };
    for (const button of buttons) button.ariaDisabled = String(!targets[button.textContent]);
    menu.value = part;
    fill(sheets, reading.sheets > 1 && `Part ${sheet} of ${reading.sheets}`);
    const [before, quote, after] = pieces;
    const marked = quote === undefined ? before : [before, h("mark", quote), after];
    fill(text, marked || h("span.quiet", "There is no text here."));
  }

  async function turn(place, fromBelow) {
    if (!place) return;
    const mine = (latest = load(place));
    try {
      const { reading } = await mine;
      if (mine !== latest) return;
      show(reading);
      note({ part: reading.part, sheet: reading.sheet });
      announce(`${reading.parts[reading.part - 1] ?? ""} ${sheets.textContent}`);
      if (!fromBelow) return;
      text.focus({ preventScroll: true });
      card.scrollIntoView();
    } catch (error) {
      fill(text, failure(error));
    }
  }

  const paged = options.length > 1 || first.sheets > 1;
  const card = h(
    "section.card.stack",
    { "aria-label": "Stored text" },
    paged && h("div.row", options.length > 0 && menu, sheets, pager("above")),
    text,
    paged && pager("below"),
  );
  show(first);
  return card;
}
