// One trace: its question, steps, answer, chain and record, around the inspector of one edge.

import { get, request } from "./api.js";
import { answerCard } from "./answer.js";
import { candidates, whyNot } from "./candidates.js";
import { chain } from "./chain.js";
import { comparison } from "./comparison.js";
import { fill, h, saveFile } from "./dom.js";
import { edgeDetails, fate, isStale } from "./inspector.js";
import { link, note, redraw, traceLink, uuidOf } from "./links.js";
import { worded } from "./messages.js";
import { reveal } from "./places.js";
import { record, sealTag } from "./record.js";
import { steps, stepsOf } from "./steps.js";
import { action, count, later, notice, tag, time } from "./widgets.js";

const POLL = 2000; // milliseconds between looks at a question that another client is asking

export async function traceView(parameters, signal) {
  const path = `traces/${encodeURIComponent(parameters.id)}`;
  const read = (route, values = {}) => get(path + route, values, signal);
  const trace = await read("");
  note({ collection: trace.collection });
  if (trace.status === "running") watch(trace, read);
  const seal = trace.status === "running" ? Promise.resolve({ seal: null, problems: [] }) : read("/seal");
  const problems = h("div");
  const inspector = h("section.card.inspector", { "aria-label": "Edge and source", tabindex: -1 });
  let opener = null;

  function choose(number, source = 0) {
    fill(inspector, edgeDetails(trace, number, source, read));
    inspector.scrollTop = 0;
    for (const element of body.querySelectorAll("[data-edges]")) {
      const chosen = element.dataset.edges.split(" ").includes(String(number));
      element.ariaCurrent = chosen ? "true" : null;
      if (chosen && element instanceof SVGElement) element.parentNode.append(element); // above the other wires
    }
  }

  function open(number, source) {
    opener = document.activeElement;
    choose(number, source);
    note({ edge: number, source: source || null });
    inspector.focus({ preventScroll: true });
    inspector.scrollIntoView({ block: "nearest" });
    reveal(inspector);
  }

  inspector.addEventListener("keydown", ({ key }) => key === "Escape" && opener?.focus());
  const explains = trace.answerer && !trace.redacted;
  const body = h(
    "div.trace-body",
    trace.answerer && answerCard(trace, open),
    trace.edges.length > 0 && inspector,
    h(
      "div.stack.workings",
      trace.edges.length > 0 && chain(trace, open, signal),
      h("div.card.folds", candidates(trace), explains && whyNot(read), record(trace, seal)),
    ),
  );
  const wanted = Number(parameters.edge);
  if (trace.edges[wanted - 1]) {
    choose(wanted, Number(parameters.source ?? 0));
    inspector.dataset.landing = "nearest";
  } else if (trace.edges.length) choose(trace.cited[0] ?? 1);

  return h(
    "div.trace.stack",
    heading(trace, seal, actions(trace, path, problems, signal)),
    steps(stepsOf(trace), trace.status),
    problems,
    later(
      seal.then((found) => found.problems.map((text) => notice("bad", "Verification failed:", worded(text, { capital: false })))),
      null,
    ),
    notices(trace),
    trace.replay_of && later(read("/comparison").then(comparison), "Comparing…"),
    body,
  );
}

function heading(trace, seal, buttons) {
  const stale = trace.edges.some(isStale) || trace.result_superseded?.stale;
  const stands = trace.status === "answered" && !stale && !trace.unsupported.length;
  const meta = h(
    "div.meta",
    h("span", "Asked ", time(trace.asked)),
    trace.as_of && h("span", "as of ", time(trace.as_of)),
    trace.only_documents.length > 0 && h("span", "of ", h("bdi", trace.only_documents.join(", ")), " only"),
    trace.status === "uncertain" && tag("Not confirmed", "warn"),
    later(
      seal.then((found) => sealTag(found, stands), () => null),
      null,
    ),
  );
  return h("header.trace-head", meta, h("h1", { dir: "auto" }, trace.question), buttons);
}

function actions(trace, path, problems, signal) {
  async function replay() {
    const { session } = await (await request(`api/${path}/replay`, { method: "POST" })).json();
    if (!signal.aborted) location.hash = traceLink(session);
  }
  async function download() {
    saveFile(await (await request(`api/${path}/report`)).blob(), `report-${uuidOf(trace.session)}.html`);
  }
  const query = link("query", { collection: trace.collection, $session: trace.session });
  return (
    trace.status !== "running" &&
    h(
      "div.row",
      trace.question !== "[redacted]" && action("Replay", problems, replay),
      h("a.button", { href: query }, "Query"),
      action("Download report", problems, download),
    )
  );
}

function notices(trace) {
  const stale = trace.edges.filter(isStale).length;
  return [
    trace.error && notice("bad", "The question failed.", worded(trace.error.message)),
    trace.status === "interrupted" &&
      notice("warn", "Interrupted.", "The question was stopped before it had an answer."),
    trace.redacted &&
      notice(
        "warn",
        "Redacted.",
        "Text was erased from the store, and from this trace, on ",
        time(trace.redacted_at),
        ".",
      ),
    stale > 0 &&
      notice(
        "warn",
        "Stale.",
        `The sources have changed for ${count(stale, "edge")}; open ${stale > 1 ? "each" : "it"} to see how. `,
        "This trace shows what they said when it was asked. Replay it to see what they say now.",
      ),
    trace.result_superseded && fate(trace.result_superseded),
    trace.trimmed && notice("plain", "Trimmed.", worded(trace.trimmed), "."),
  ];
}

async function watch(trace, read) {
  for (let now = trace; now?.status === "running" && stepsOf(now).length === stepsOf(trace).length;) {
    await new Promise((resolve) => setTimeout(resolve, POLL));
    try {
      now = await read("");
    } catch (error) {
      if (error.name === "AbortError") return;
      now = null; // drawing again shows the failure
    }
  }
  redraw();
}
