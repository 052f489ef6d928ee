// How a trace was made, and whether its seal holds.

import { percent } from "./answer.js";
import { h } from "./dom.js";
import { facts, later, tag, time } from "./widgets.js";

const METHODS = { local: "this machine, with no chat model", llm: "a language model" };

/** A seal says nothing of whether the answer is right, so it is green only over one that stands. */
export function sealTag({ seal, problems }, stands) {
  if (problems.length) return tag("Verification failed", "bad");
  return seal && tag("Seal verified", stands ? "good" : "plain");
}

export function record(trace, sealed) {
  const lines = (texts) => texts.map((text) => h("div", { dir: "auto" }, text));
  const limits = Object.entries(trace.limits).map(([name, value]) => `${name.replaceAll("_", " ")} ${value}`);
  const rows = facts({
    Session: h("code", trace.session),
    Collection: h("bdi", trace.collection),
    "Limited to": lines(trace.only_documents),
    Confidence: trace.confidence !== null && percent(trace.confidence),
    Embedder: !trace.methods.length && trace.embedder,
    Models: trace.methods.map(({ kind, model, digest }) =>
      h("div", `${kind}: ${model} `, h("code.quiet", { title: digest }, digest.slice(0, 12))),
    ),
    "Selected by": METHODS[trace.selector],
    "Answered by": METHODS[trace.answerer],
    "Chat model": trace.model,
    "Tokens in": trace.in_token?.toLocaleString("en"),
    "Tokens out": trace.out_token?.toLocaleString("en"),
    "Made-up references": trace.made_up.join(", "),
    "Dropped from replies": lines(trace.dropped),
    Limits: limits.join(", "),
    Seal: later(sealed.then(sealDetails), "Checking…"),
  });
  const summary = h("summary", "Record ", h("span.quiet", "models, limits and seal"));
  return h("details", summary, rows, trace.calls.map(call));
}

function sealDetails({ seal }) {
  if (!seal) return "none";
  const caveat = ". Whoever can write to the store can seal it again, so keep this digest elsewhere.";
  return [h("code", seal.digest), h("p.quiet", "Sealed ", time(seal.time), caveat)];
}

function call({ prompt_id, system, prompt, reply }, index) {
  const texts = Object.entries({ System: system, Prompt: prompt, Reply: reply });
  const parts = texts.map(([name, text]) => [h("h3", name), h("pre.sheet", text)]);
  return h("details.call", h("summary", `Model call ${index + 1}: ${prompt_id}`), parts);
}
