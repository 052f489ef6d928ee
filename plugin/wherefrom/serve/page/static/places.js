// Where the reader was in a view, so that Back and reload return there.

import { settled } from "./widgets.js";

const main = document.querySelector("main");
const all = (selector) => [...main.querySelectorAll(selector)];
const [FOLDS, PANES, CONTROLS] = ["details", ".inspector, .passage, .scrolls", "a, button"];

history.scrollRestoration = "manual";

export function currentPlace() {
  return {
    top: scrollY,
    folds: all(FOLDS).map(({ open }) => open),
    panes: all(PANES).map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]),
    focus: all(CONTROLS).indexOf(document.activeElement),
  };
}

/** Again once the view's late parts have come, unless the reader has moved on by then. */
export async function returnTo({ top, folds, panes, focus }, signal) {
  for (let round = 0; round < 2; round++) {
    scrollTo(0, top);
    let moved = false;
    for (const kind of ["wheel", "touchstart", "keydown", "pointerdown"]) {
      addEventListener(kind, () => (moved = true), { once: true, signal });
    }
    await settled();
    if (moved || signal.aborted) return;
    all(FOLDS).forEach((fold, index) => (fold.open = folds[index] ?? fold.open));
  }
  all(PANES).forEach((pane, index) => panes[index] && pane.scrollTo(...panes[index]));
  all(CONTROLS)[focus]?.focus({ preventScroll: true });
  scrollTo(0, top);
}

/** Brings the highlighted text inside `element` into the window, once it has come. */
export async function reveal(element, block = "nearest") {
  await settled();
  const mark = [...element.querySelectorAll("mark")].find((each) => each.checkVisibility());
  mark?.scrollIntoView({ block: mark.offsetHeight > innerHeight / 2 && block === "center" ? "start" : block });
}
