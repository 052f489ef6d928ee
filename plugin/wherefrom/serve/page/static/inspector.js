// One edge: why it was selected, and each source's text with the quote highlighted.

import { h } from "./dom.js";
import { documentLink, link, uuidOf } from "./links.js";
import { worded } from "./messages.js";
import { count, facts, later, notice, triple } from "./widgets.js";

export function isStale(edge) {
  return edge.evidence.some((item) => item.superseded?.stale);
}

export function placeOf(item) {
  if (item.page !== null) return `Page ${item.page}`;
  return item.section === item.title ? null : (item.section ?? item.graph);
}

/** `shown` is the index of the evidence to unfold. */
export function edgeDetails(trace, number, shown, read) {
  const edge = trace.edges[number - 1];
  const sources = edge.evidence.map((item, index) => {
    const quoted = { session: uuidOf(trace.session), edge: number - 1, evidence: index };
    const content = () => source(trace, edge, item, quoted, read);
    if (edge.evidence.length === 1) return h("div.source", h("p", sourceName(item)), content());
    const fold = h("details.source", { open: index === shown }, h("summary", sourceName(item)));
    fold.addEventListener("toggle", () => fold.append(content()), { once: true });
    return fold;
  });
  return [
    h("h2", `Edge ${number}`, !trace.cited.includes(number) && " · selected, not cited"),
    h("p", triple(edge.labels)),
    h("h3", "Why it was selected"),
    h("p.reason", { dir: "auto" }, edge.reasoning),
    h("h3", sources.length === 1 ? "Source" : count(sources.length, "source")),
    sources,
  ];
}

function sourceName(item) {
  return [
    h("bdi.title", item.title),
    placeOf(item) && [h("span.quiet", " · "), h("bdi.quiet", placeOf(item))],
  ];
}

function source(trace, edge, item, quoted, read) {
  if (item.erased) return notice("warn", "Redacted.", "This source was erased from the store.");
  const footer = () =>
    h(
      "p.source-foot",
      item.sha256 && h("span", { title: item.sha256 }, "SHA-256 ", h("code", `${item.sha256.slice(0, 12)}…`)),
      h("a", { href: documentLink(trace.collection, item.version, quoted) }, "Open the document"),
    );
  const [Subject, Predicate, Value] = edge.terms.map((term) => h("code", term));
  const content =
    item.quote === null
      ? [h("div.sheet", facts({ Subject, Predicate, Object: Value })), footer()]
      : later(
          read("/source", quoted).then(
            (found) => [passage(found), footer()],
            (error) => [
              notice("bad", "Only the pinned quote can be shown:", worded(error.message, { capital: false })),
              h("p.sheet.prose", item.quote),
            ],
          ),
        );
  return h("div.stack.tight", item.superseded && superseded(item, trace.collection, quoted), content);
}

function superseded({ version, superseded: mark }, collection, quoted) {
  const { current, change } = mark;
  const today = documentLink(collection, current, change === "gone" ? {} : quoted);
  const links = current !== null &&
    current !== version && [
      h("a", { href: today }, "Current version"),
      " · ",
      h("a", { href: link("changes", { old: version, new: current }) }, "What changed"),
    ];
  return fate(mark, links);
}

/** What has become of a source, in the server's words, with the text around the quote that went and came. */
export function fate({ stale, message, was, now }, links = null) {
  const lines = (texts) => texts.map((text) => h("p.prose", text));
  return h(
    `div.notice.fate.${stale ? "warn" : "plain"}`,
    h("p", h("strong", stale ? "Stale." : "Superseded."), " ", worded(message), ". ", links),
    was.length + now.length > 0 && facts({ Was: lines(was), Now: lines(now) }),
  );
}

function passage({ before, quote, after, cut_before, cut_after }) {
  const mark = h("mark", quote);
  const attributes = { tabindex: 0, role: "region", "aria-label": "Source text" };
  const sheet = h(
    "div.sheet.prose.passage",
    attributes,
    cut_before && "… ",
    before,
    mark,
    after,
    cut_after && " …",
  );
  // Only once it has a size can it be scrolled; scrollIntoView would move the whole page too.
  const observer = new ResizeObserver(() => {
    if (!sheet.clientHeight) return;
    const line = parseFloat(getComputedStyle(sheet).lineHeight);
    const linesAbove = Math.max(Math.floor((sheet.clientHeight - mark.offsetHeight) / 2 / line), 1);
    sheet.scrollTop = mark.offsetTop - (linesAbove + 0.2) * line; // so that the top line is not cut through
    observer.disconnect();
  });
  observer.observe(sheet);
  return sheet;
}
