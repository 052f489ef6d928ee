// The page's own addresses. They are all in the fragment, which a browser sends to no server.

export function queryString(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** In the current collection, unless `parameters` names another. */
export function link(path, parameters = {}) {
  return `#/${path}${queryString({ collection: here().parameters.collection, ...parameters })}`;
}

export function uuidOf(session) {
  return session.split(":").pop();
}

export function traceLink(session, parameters = {}) {
  return link(`trace/${uuidOf(session)}`, parameters);
}

/** `quoted` names the text to highlight: a `session`, with `edge` and `evidence` or with `candidate`. */
export function documentLink(collection, version, quoted = {}) {
  return link("document", { collection, version, ...quoted });
}

export function here() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)/);
  return { path, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** Notes the view's state in its address, for a reload or a return, without adding a step to Back. */
export function note(changes) {
  const { path, parameters } = here();
  history.replaceState(history.state, "", link(path, { ...parameters, ...changes }));
}

/** Draws the current address again. */
export function redraw() {
  dispatchEvent(new Event("hashchange"));
}
