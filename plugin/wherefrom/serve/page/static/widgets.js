// Small pieces that several views share.

import { fill, h } from "./dom.js";
import { worded } from "./messages.js";

const pending = new Set();
const CLOCK = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  timeZoneName: "short",
});

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function time(iso) {
  return h("time", { datetime: iso, title: iso }, CLOCK.format(new Date(iso)));
}

export function statusName(status) {
  return { uncertain: "not sure", "no-evidence": "no evidence" }[status] ?? status;
}

/** `tone` is "good", "warn", "bad" or "plain", here and for a notice. */
export function tag(text, tone = "plain") {
  return h(`span.tag.${tone}`, text);
}

export function notice(tone, lead, ...rest) {
  return h(`p.notice.${tone}`, h("strong", lead), " ", rest);
}

export function failure(error) {
  return h("p.notice.bad", { role: "alert" }, worded(error.message));
}

/** An edge's labels. Spans, because `dir=auto` does not look inside a `bdi`. */
export function triple([subject, predicate, object]) {
  const parts = [
    h("span.subject", subject),
    " ",
    h("span.predicate", predicate),
    " ",
    h("span.object", object),
  ];
  return h("span.triple", { dir: "auto" }, parts);
}

/** Names and values, in an object or a map. A row with no value is left out. */
export function facts(rows) {
  const given = [...(rows instanceof Map ? rows : Object.entries(rows))].filter(([, value]) => value && value.length !== 0);
  return h(
    "dl.facts",
    given.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

export function table(headings, rows) {
  const head = h(
    "thead",
    h(
      "tr",
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );
  return h(
    "table",
    head,
    h(
      "tbody",
      rows.map((cells) =>
        h(
          "tr",
          cells.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );
}

/** A place for what `promise` gives, or for its failure, so that the rest of a view need not wait. */
export function later(promise, waiting = "Loading…") {
  const place = h("div", waiting && h("p.quiet.waiting", waiting));
  const filled = promise.then(
    (content) => fill(place, content),
    (error) => fill(place, error.name !== "AbortError" && failure(error)),
  );
  pending.add(filled);
  filled.then(() => pending.delete(filled));
  return place;
}

/** Resolves when every `later` is filled and laid out. */
export async function settled() {
  do {
    await Promise.all(pending);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  } while (pending.size);
}

/** A button that ignores clicks while `work` runs, and puts a failure in `problems`. */
export function action(label, problems, work) {
  async function onclick() {
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true"; // `disabled` would drop the focus
    fill(problems);
    await work().catch((error) => fill(problems, failure(error)));
    button.ariaDisabled = null;
  }
  const button = h("button", { type: "button", onclick }, label);
  return button;
}
