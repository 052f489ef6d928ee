// What changed between two versions of a document.

import { get } from "./api.js";
import { difference } from "./difference.js";
import { h } from "./dom.js";
import { documentLink, link } from "./links.js";
import { count, time } from "./widgets.js";

export async function changesView({ collection, old, new: now, start }, signal) {
  const found = await get("differences", { collection, old, new: now, start }, signal);
  const version = (each) => h("a", { href: documentLink(collection, each.version) }, time(each.since));
  const turn = (label, to) =>
    to >= 0 &&
    to < found.total &&
    h("a.button", { href: link("changes", { old, new: now, start: to }) }, label);
  return h(
    "div.stack",
    h("h1", "Changes in ", h("bdi", found.new.title)),
    h(
      "p",
      h("strong", found.total ? count(found.total, "change") : "The stored text is the same"),
      [" between the version of ", version(found.old), " and that of ", version(found.new), "."],
    ),
    found.items.map(change),
    h("div.row", turn("Previous", found.start - found.size), turn("Next", found.start + found.size)),
  );
}

function change({ place, was, now }) {
  const [then, today] = difference(was, now);
  const side = (name, text, words) =>
    h("div.sheet", h("h3", name), text ? h("p.prose", words) : h("p.quiet", "Nothing"));
  return h(
    "section.card.stack.tight.change",
    place && h("p.title", { dir: "auto" }, place),
    h("div.sides", side("Before", was, then), side("After", now, today)),
  );
}

/** Two menus of a document's versions, which lead to the changes between them. */
export function comparer(history, shown) {
  const later = Math.max(history.findIndex(({ version }) => version === shown), 1);
  const menu = (label, chosen) => {
    const options = history.map(({ version, since }, index) =>
      h("option", { value: version, selected: index === chosen }, `${index + 1}: ${time(since).textContent}`),
    );
    return h("select", { "aria-label": label }, options);
  };
  const [old, now] = [menu("Earlier version", later - 1), menu("Later version", later)];
  function onsubmit(event) {
    event.preventDefault();
    location.hash = link("changes", { old: old.value, new: now.value });
  }
  return h("form.row", { onsubmit }, old, "with", now, h("button", "Compare"));
}
