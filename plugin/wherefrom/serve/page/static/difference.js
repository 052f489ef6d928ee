// Which words of two texts differ.

import { h } from "./dom.js";

const MOST_PAIRS = 4_000_000; // of words; past it the texts are shown unmarked

/** Both texts, with what only the first has in `del` and what only the second has in `ins`. */
export function difference(first, second) {
  const [old, now] = [first, second].map((text) => text.match(/\s*\S+/g) ?? []);
  if (old.length * now.length > MOST_PAIRS) return [first, second];
  const [inOld, inNow] = longestShared(...[old, now].map((words) => words.map((word) => word.trim())));
  return [marked(old, inOld, "del"), marked(now, inNow, "ins")];
}

/** The places, in each list, of their longest common subsequence. */
function longestShared(a, b) {
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      lengths[i][j] =
        a[i] === b[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const [inA, inB] = [new Set(), new Set()];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) {
      inA.add(i++);
      inB.add(j++);
    } else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return [inA, inB];
}

function marked(words, shared, tag) {
  const pieces = [];
  words.forEach((word, place) => {
    if (shared.has(place)) pieces.push(word);
    else if (pieces.at(-1) instanceof Element) pieces.at(-1).append(word);
    else pieces.push(word.match(/^\s*/)[0], h(tag, word.trim()));
  });
  return pieces;
}
