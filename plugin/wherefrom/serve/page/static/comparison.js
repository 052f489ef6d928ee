// A replay beside the trace that it repeats.

import { difference } from "./difference.js";
import { h } from "./dom.js";
import { traceLink } from "./links.js";
import { capitalised, worded } from "./messages.js";
import { count, notice, statusName, tag, time, triple } from "./widgets.js";

export function comparison(result) {
  const { removed, added, reworded, kept } = result;
  const changes = [
    ...removed.map((edge) => change(edge, "removed", "bad")),
    ...added.map((edge) => change(edge, "added", "good")),
    ...reworded.map((edge) => change(edge, "reworded", "warn")),
  ];
  const [then, now] = difference(result.old_answer || "No answer.", result.answer || "No answer.");
  const side = (name, text) => h("div.sheet", h("h3", name), h("p.prose", text));
  return h(
    "section.card.comparison.stack.tight",
    h("div.row", h("h2", "Replay"), h("a.last", { href: traceLink(result.replay_of) }, "Open the original")),
    h(
      "p",
      h("strong", verdict(result)),
      ` ${count(kept, "edge")} kept, ${removed.length} removed, ${added.length} added.`,
    ),
    result.explanation && h("p", worded(result.explanation.replace(/\.?$/, "."))),
    result.setting_changes.map((text) => notice("plain", "Asked differently:", `${text}.`)),
    result.answer_changed && h("div.sides", side("Then", then), side("Now", now)),
    changes.length > 0 && h("ul.changes", changes),
  );
}

function verdict({ answer_changed, status_changed, old_status, status }) {
  const said = answer_changed || status_changed ? "The answer has changed" : "The answer is the same";
  return status_changed ? `${said}, from “${statusName(old_status)}” to “${statusName(status)}”.` : `${said}.`;
}

function change({ labels, quotes, cause, document }, name, tone) {
  const why = document
    ? [h("bdi", document.title), ` was ${document.change} on `, time(document.time)]
    : capitalised(cause);
  const quoted = quotes.filter((quote) => quote !== labels[2]).map((quote) => h("p.prose", quote));
  return h("li", tag(name, tone), h("div", triple(labels), quoted, h("p.quiet", why, ".")));
}
