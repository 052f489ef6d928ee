// Files that are dropped anywhere on the page, or chosen. They go one at a time, whatever view is shown.

import { send } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { here, redraw } from "./links.js";
import { worded } from "./messages.js";
import { count, tag } from "./widgets.js";

const panel = document.getElementById("uploads");
const [summary, list] = [panel.querySelector("strong"), panel.querySelector("ul")];
let largest = 0; // bytes; 0 if the server takes no files
let queue = Promise.resolve();
let tally = { all: 0, done: 0, failed: 0 };

export function allowUploads(bytes) {
  largest = bytes;
}

export function takesUploads() {
  return largest > 0;
}

export function dropZone() {
  function onchange() {
    add([...input.files].map((file) => [file.name, file]));
    input.value = "";
  }
  const input = h("input.unseen", { type: "file", multiple: true, onchange });
  return h(
    "div.drop-zone",
    h("p", "Drop files or folders here, or ", h("label.button", "Choose files", input)),
    h(
      "p.quiet",
      "PDF, Word, spreadsheets, slides, mail, web pages, text or RDF. The same name again is a revision.",
    ),
  );
}

function add(files) {
  const { collection } = here().parameters;
  if (tally.done === tally.all) clear();
  tally.all += files.length;
  panel.hidden = false;
  for (const [name, file] of files) {
    const state = h("span.state", tag("waiting"));
    list.append(h("li", h("bdi", name), state));
    queue = queue.then(() => store(name, file, collection, state));
  }
  report();
}

async function store(name, file, collection, state) {
  const bar = h("progress", { value: 0, "aria-label": "Sent" });
  fill(state, bar);
  function onprogress(share) {
    bar.value = share;
    if (share === 1) fill(state, h("progress", { "aria-label": "Reading" }), h("span.quiet", "Reading…"));
  }
  let failed = true;
  try {
    if (!largest) throw new Error("this server takes no files");
    if (file.size > largest) throw new Error(`it is larger than the limit of ${largest / 1e6} MB`);
    const result = await send(file, { name, collection }, onprogress);
    failed = result.failures.length > 0;
    fill(state, outcome(result, name));
  } catch (error) {
    fill(state, tag("failed", "bad"), h("p", worded(error.message)));
  }
  if (failed) list.prepend(state.parentNode);
  tally.done += 1;
  tally.failed += failed;
  report();
  if (tally.done === tally.all && ["", "documents"].includes(here().path)) redraw();
}

function outcome(result, name) {
  const kinds = ["added", "revised", "unchanged"].filter((kind) => result[kind].length);
  const several = kinds.length > 1 || result[kinds[0]]?.length > 1;
  const causes = [...result.failures, ...result.skipped].map(({ source, cause }) =>
    h("p", source !== name && [h("bdi", source), ": "], worded(cause)),
  );
  return [
    kinds.map((kind) =>
      tag(several ? `${result[kind].length} ${kind}` : kind, kind === "unchanged" ? "plain" : "good"),
    ),
    causes.length > 0 && (kinds.length ? tag("read in part", "warn") : tag("failed", "bad")),
    causes,
  ];
}

function report() {
  const { all, done, failed } = tally;
  const text = done < all ? `Adding file ${done + 1} of ${all}` : `${count(all, "file")} done`;
  fill(summary, text, failed > 0 && `, ${failed} with a failure`);
  if (done === all) announce(summary.textContent);
}

function clear() {
  fill(list);
  if (tally.done === tally.all) tally = { all: 0, done: 0, failed: 0 };
  panel.hidden = tally.all === 0;
}

/** A file in a folder keeps its path there as its name, so that two called `index.md` stay apart. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const child of batch) if (!/^(\.|~\$)/.test(child.name)) found.push(...(await filesIn(child)));
  }
  return found;
}

async function ondrop(event) {
  if (!dragsFiles(event, false)) return;
  const dropped = [...event.dataTransfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const files = dropped.map(([entry, file]) => (entry?.isDirectory ? filesIn(entry) : [[file.name, file]]));
  add((await Promise.all(files)).flat());
}

function dragsFiles(event, over) {
  if (!event.dataTransfer.types.includes("Files")) return false;
  event.preventDefault(); // or the browser would leave the page for the file
  document.body.classList.toggle("dropping", over && takesUploads());
  return true;
}

panel.querySelector("button").onclick = clear;
addEventListener("dragover", (event) => dragsFiles(event, true));
addEventListener("dragleave", (event) => dragsFiles(event, false));
addEventListener("drop", ondrop);
addEventListener("erasure", clear);
addEventListener("beforeunload", (event) => tally.done < tally.all && event.preventDefault());
