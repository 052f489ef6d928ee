// Past questions and documents. The server searches and pages them, so their number does not weigh on the page.

import { get } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { documentLink, here, note, traceLink } from "./links.js";
import { worded } from "./messages.js";
import { dropZone, takesUploads } from "./uploads.js";
import { count, facts, failure, later, statusName, tag, time } from "./widgets.js";

const PAUSE = 250; // milliseconds of no typing before a search
const TONES = { failed: "bad", interrupted: "warn", uncertain: "warn" };
const KINDS = { rdf: "loaded graph", attached: "attached endpoint" };

export async function questionsView(parameters, signal) {
  const list = await listing("sessions", "question", questionList, signal);
  function choice(name, label) {
    const onchange = ({ target }) => list.change({ [name]: target.checked && "1" });
    const box = h("input", { type: "checkbox", checked: Boolean(parameters[name]), onchange });
    return h("label.inline", box, label);
  }
  const controls = h("div.row", list.search, choice("stale", "Stale only"), choice("all", "All collections"));
  return h("div.column.stack", h("h1", "Questions"), controls, list.results);
}

export async function documentsView({ collection }, signal) {
  const list = await listing("documents", "document", (items) => documentList(items, collection), signal);
  return h(
    "div.column.stack",
    h("h1", "Documents"),
    takesUploads() && dropZone(),
    later(get("unread", { collection }, signal).then(unread), null),
    h("div.row", list.search),
    list.results,
  );
}

export function questionList(items) {
  return rows(items, (item) => [
    h("a", { dir: "auto", href: traceLink(item.session, { collection: item.collection }) }, item.question),
    time(item.asked),
    here().parameters.all && h("span", "in ", h("bdi", item.collection)),
    item.status !== "answered" && tag(statusName(item.status), TONES[item.status]),
    item.replay_of && tag("replay"),
    item.stale && tag("stale", "warn"),
    item.redacted && tag("redacted", "warn"),
    item.trimmed && tag("trimmed"),
  ]);
}

function documentList(items, collection) {
  return rows(items, (item) => [
    h("a", { dir: "auto", href: documentLink(collection, item.version) }, item.title),
    time(item.since),
    item.file !== item.title && h("bdi", item.file),
    item.page_count && h("span", count(item.page_count, "page")),
    KINDS[item.kind] && tag(KINDS[item.kind]),
  ]);
}

function rows(items, describe) {
  return h(
    "ul.card.rows",
    items.map(describe).map(([title, ...rest]) => h("li", title, h("div.meta", rest))),
  );
}

export function unread({ failures, skipped }) {
  function fold(items, summary) {
    const causes = items.map(({ source, cause }) =>
      facts({ Source: h("bdi", source), Cause: h("bdi", worded(cause)) }),
    );
    return items.length > 0 && h("details.notice.warn", h("summary", summary), causes);
  }
  return [
    fold(failures, `${count(failures.length, "failure")} while reading`),
    fold(skipped, `${count(skipped.length, "file")} skipped, whole or in part`),
  ];
}

/** A search box and one page of results, whose state is kept in the address. */
async function listing(path, noun, draw, signal) {
  const results = h("div.stack.tight.results", { tabindex: -1 });
  const load = () => get(path, here().parameters, signal);
  let latest = null;
  let timer = null;

  function show({ total, start, size, items }) {
    const range =
      total > size
        ? `${(start + 1).toLocaleString("en")}–${(start + items.length).toLocaleString("en")} of `
        : "";
    const summary = total ? range + count(total, noun) : `No ${noun}s found`;
    const turn = (label, to) =>
      h(
        "button",
        { disabled: to < 0 || to >= total, onclick: () => change({ start: to }).then(toTop) },
        label,
      );
    const pager =
      total > size && h("div.row.last", turn("Previous", start - size), turn("Next", start + size));
    fill(results, total > 0 && draw(items), h("div.row", h("p.quiet", summary), pager));
    return summary;
  }

  function toTop() {
    results.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  async function change(changes) {
    if (signal.aborted) return;
    note({ start: null, ...changes });
    const mine = (latest = load());
    try {
      const page = await mine;
      if (mine === latest) announce(show(page));
    } catch (error) {
      if (mine === latest) fill(results, failure(error));
    }
  }

  function oninput({ target }) {
    clearTimeout(timer);
    timer = setTimeout(() => change({ search: target.value }), PAUSE);
  }

  show(await load());
  const label = `Search ${noun}s`;
  const attributes = { type: "search", dir: "auto", placeholder: label, "aria-label": label, oninput };
  return { search: h("input.grows", { ...attributes, value: here().parameters.search }), results, change };
}
