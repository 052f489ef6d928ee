// Past questions and documents. The server searches and pages them, so their number does not weigh on the page.

import { get } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { documentLink, here, note, traceLink } from "./links.js";
import { chooseCollection, count, facts, failure, later, tag, time } from "./widgets.js";

const PAUSE = 250; // milliseconds of no typing before a search
const TONES = { failed: "bad", interrupted: "warn" };
const KINDS = { rdf: "loaded graph", attached: "attached endpoint" };

export async function questionsView(parameters, signal) {
  const list = await listing("sessions", {}, "question", questionList, signal);
  const onchange = ({ target }) => list.change({ stale: target.checked && "1" });
  const stale = h(
    "label.inline",
    h("input", { type: "checkbox", checked: Boolean(parameters.stale), onchange }),
    "Stale only",
  );
  return h("div.column.stack", h("h1", "Questions"), h("div.row", list.search, stale), list.results);
}

export async function documentsView(parameters, signal) {
  const { collection, menu } = await chooseCollection(parameters, signal);
  const list = await listing(
    "documents",
    { collection },
    "document",
    (items) => documentList(items, collection),
    signal,
  );
  return h(
    "div.column.stack",
    h("h1", "Documents"),
    h("div.row", list.search, menu),
    later(get("failures", { collection }, signal).then(failures), null),
    list.results,
  );
}

export function questionList(items) {
  return rows(items, (item) => [
    h("a", { dir: "auto", href: traceLink(item.session) }, item.question),
    time(item.asked),
    item.collection !== "default" && h("span", "in ", h("bdi", item.collection)),
    item.status !== "answered" && tag(item.status.replace("-", " "), TONES[item.status]),
    item.replay_of && tag("replay"),
    item.stale && tag("stale", "warn"),
    item.redacted && tag("redacted", "warn"),
  ]);
}

function documentList(items, collection) {
  return rows(items, (item) => [
    h("a", { dir: "auto", href: documentLink(collection, item.version) }, item.title),
    time(item.since),
    item.location && fileName(item.location) !== item.title && h("bdi", fileName(item.location)),
    item.page_count && h("span", count(item.page_count, "page")),
    KINDS[item.kind] && tag(KINDS[item.kind]),
  ]);
}

/** Not decodeURIComponent, which throws on a name that is not UTF-8. */
function fileName(location) {
  const name = location.split("/").pop();
  return location.startsWith("file:")
    ? new URLSearchParams(`=${name.replaceAll("+", "%2B")}`).get("")
    : location;
}

function rows(items, describe) {
  return h(
    "ul.card.rows",
    items.map(describe).map(([title, ...rest]) => h("li", title, h("div.meta", rest))),
  );
}

function failures(items) {
  if (!items.length) return null;
  const causes = items.map(({ source, cause }) =>
    facts({ Source: h("bdi", source), Cause: h("bdi", cause) }),
  );
  return h("details.notice.warn", h("summary", `${count(causes.length, "failure")} while reading`), causes);
}

/** A search box and one page of results, whose state is kept in the address. */
async function listing(path, fixed, noun, draw, signal) {
  const results = h("div.stack.tight.results", { tabindex: -1 });
  const load = () => get(path, { ...here().parameters, ...fixed }, signal);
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
