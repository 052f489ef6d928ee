// Talks to the server. URLs are relative, so the page also works under a proxy's path.

import { queryString } from "./links.js";
import { wipe } from "./memory.js";

const TOKEN = "wherefrom-token";
const ERASURE = "wherefrom-erasure";
const UNREACHABLE = "the server cannot be reached; is it still running?";
let unlocking = null;

/** Resolves to a successful response, asking for the token if the server wants one. */
export async function request(url, options = {}) {
  for (;;) {
    const token = sessionStorage.getItem(TOKEN);
    const headers = { ...options.headers, ...ownHeaders() };
    const response = await fetch(url, { ...options, headers }).catch((error) => {
      throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
    });
    // A question under way has already taken the place of all that was shown.
    heed(response.headers.get(ERASURE), { redraws: !(response.ok && url === "api/ask") });
    if (response.ok) return response;
    if (response.status !== 401) throw refusal(response.status, await response.json().catch(() => null));
    if (token === sessionStorage.getItem(TOKEN)) await (unlocking ??= unlock(Boolean(token)));
  }
}

/** Stores a file. Not by `fetch`, which cannot say how much has been sent. */
export function send(file, parameters, onprogress) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open("PUT", `api/documents${queryString(parameters)}`);
    for (const [name, value] of Object.entries(ownHeaders())) call.setRequestHeader(name, value);
    call.responseType = "json";
    call.upload.onprogress = ({ loaded, total }) => onprogress(loaded / total);
    call.onerror = () => reject(new Error("the file could not be opened, or the server cannot be reached"));
    call.onload = () => {
      heed(call.getResponseHeader(ERASURE), { redraws: true });
      if (call.status === 200) resolve(call.response);
      else reject(refusal(call.status, call.response));
    };
    call.send(file);
  });
}

function ownHeaders() {
  const token = sessionStorage.getItem(TOKEN);
  return { [ERASURE]: "?", ...(token && { authorization: `Bearer ${token}` }) };
}

/** The server names its last erasure in each reply. After a new one, nothing that the page holds is safe. */
function heed(last, detail) {
  const known = sessionStorage.getItem(ERASURE);
  if (last === null || last === known) return;
  sessionStorage.setItem(ERASURE, last);
  if (known === null) return;
  wipe();
  dispatchEvent(new CustomEvent("erasure", { detail }));
}

function refusal(status, body) {
  const { message = `the server answered with status ${status}`, line, column } = body?.error ?? {};
  return Object.assign(new Error(message), { line, column });
}

export async function get(path, parameters = {}, signal = undefined) {
  return (await request(`api/${path}${queryString(parameters)}`, { signal })).json();
}

/** Yields a question's messages as they arrive. */
export async function* messages(question) {
  const headers = { "content-type": "application/json" };
  const response = await request("api/ask", { method: "POST", headers, body: JSON.stringify(question) });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

export function sparql(query, accept, signal = undefined) {
  const headers = { "content-type": "application/sparql-query", accept };
  return request("sparql", { method: "POST", headers, body: query, signal });
}

function unlock(refused) {
  const dialog = document.getElementById("unlock");
  const form = dialog.querySelector("form");
  form.reset();
  form.querySelector("[role=alert]").hidden = !refused;
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      unlocking = null;
      const token = form.elements.token.value.trim();
      if (!token || !form.checkValidity())
        return reject(new Error("the server needs its token; reload to give it"));
      sessionStorage.setItem(TOKEN, token);
      resolve();
    };
  });
}
