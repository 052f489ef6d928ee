// What a tab remembers across Back and reload. Drafts may repeat a document, so `wipe` must reach them all:
// an entry of the history holds only a key.

const PREFIX = "wherefrom-memory:";

export function recall(name) {
  return JSON.parse(sessionStorage.getItem(PREFIX + name));
}

export function keep(name, value) {
  try {
    sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    wipe(); // it is full of old entries
    sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  }
}

export function wipe() {
  for (const name of Object.keys(sessionStorage)) if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
}

/** A name for something that belongs to the current entry of the history. */
export function thisEntry(name) {
  if (!history.state) history.replaceState(Math.random().toString(36).slice(2), "");
  return `${history.state}:${name}`;
}
