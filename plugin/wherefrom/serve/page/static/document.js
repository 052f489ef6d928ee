// One version of a document: its stored text, a page or section at a time, and its history.

import { get } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { documentLink, link, note } from "./links.js";
import { facts, failure, notice, tag, time } from "./widgets.js";

export async function documentView({ collection, version, part, sheet }, signal) {
  const load = (place) => get("document", { collection, version, ...place }, signal);
  const found = await load({ part, sheet });
  const current = found.history.find(({ until }) => !until);
  const buttons = h(
    "div.row",
    current &&
      h("a.button", { href: link("", { collection, document: found.document }) }, "Ask this document"),
    h("a.button", { href: link("query", { collection, $document: found.document }) }, "Query"),
  );
  const today =
    current && h("a", { href: documentLink(collection, current.version) }, "Open the current version");
  return h(
    "div.column.stack",
    h("h1", { dir: "auto" }, found.title),
    buttons,
    found.until &&
      notice("warn", current ? "Superseded" : "Withdrawn", "on ", time(found.until), ". ", today),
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
  });
}

function reader(first, load) {
  const text = h("div.prose.reading");
  const sheets = h("span.quiet");
  const options = first.parts.map((name, index) =>
    h("option", { value: index + 1 }, name ?? "Untitled section"),
  );
  const menu = h(
    "select.grows",
    { "aria-label": "Page or section", onchange: () => turn({ part: menu.value }) },
    options,
  );
  const previous = h("button", { onclick: () => turn(neighbours.previous) }, "Previous");
  const next = h("button", { onclick: () => turn(neighbours.next) }, "Next");
  let neighbours = null;
  let latest = null;

  function show({ part, sheet, ...reading }) {
    neighbours = {
      previous: sheet > 1 ? { part, sheet: sheet - 1 } : part > 1 && { part: part - 1, sheet: 1e9 }, // its last sheet
      next: sheet < reading.sheets ? { part, sheet: sheet + 1 } : part < options.length && { part: part + 1 },
    };
    previous.ariaDisabled = String(!neighbours.previous);
    next.ariaDisabled = String(!neighbours.next);
    menu.value = part;
    fill(sheets, reading.sheets > 1 && `Part ${sheet} of ${reading.sheets}`);
    fill(text, reading.text || h("span.quiet", "There is no text here."));
  }

  async function turn(place) {
    if (!place) return;
    const mine = (latest = load(place));
    try {
      const { reading } = await mine;
      if (mine !== latest) return;
      show(reading);
      note({ part: reading.part, sheet: reading.sheet });
      announce(`${reading.parts[reading.part - 1] ?? ""} ${sheets.textContent}`);
    } catch (error) {
      fill(text, failure(error));
    }
  }

  show(first);
  const paged = options.length > 1 || first.sheets > 1;
  const controls =
    paged && h("div.row", options.length > 0 && menu, sheets, h("div.row.last", previous, next));
  return h("section.card.stack", { "aria-label": "Stored text" }, controls, text);
}
