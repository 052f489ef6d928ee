// Talks to the server. URLs are relative, so the page also works under a proxy's path.

import { queryString } from "./links.js";

const TOKEN = "wherefrom-token";
let unlocking = null;

/** Resolves to a successful response, asking for the token if the server wants one. */
export async function request(url, options = {}) {
  for (;;) {
    const token = sessionStorage.getItem(TOKEN);
    const headers = { ...options.headers, ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(url, { ...options, headers }).catch((error) => {
      throw error.name === "AbortError"
        ? error
        : new Error("the server cannot be reached; is it still running?");
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const body = await response.json().catch(() => null);
      throw new Error(body?.error?.message ?? `the server answered with status ${response.status}`);
    }
    if (token === sessionStorage.getItem(TOKEN)) await (unlocking ??= unlock(Boolean(token)));
  }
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
