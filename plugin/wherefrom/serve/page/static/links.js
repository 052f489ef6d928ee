// The page's own addresses. They are all in the fragment, which a browser sends to no server.

export function queryString(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export function link(path, parameters = {}) {
  return `#/${path}${queryString(parameters)}`;
}

export function uuidOf(session) {
  return session.split(":").pop();
}

export function traceLink(session, edge = null) {
  return link(`trace/${uuidOf(session)}`, { edge });
}

export function documentLink(collection, version, place = {}) {
  return link("document", { collection, version, part: place.part, sheet: place.sheet });
}

export function here() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)/);
  return { path, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** Notes the view's state in its address, for a reload or a return, without adding a step to Back. */
export function note(changes) {
  const { path, parameters } = here();
  history.replaceState(null, "", link(path, { ...parameters, ...changes }));
}

/** Draws the current address again. */
export function redraw() {
  dispatchEvent(new Event("hashchange"));
}
