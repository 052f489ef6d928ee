// The server words a message for a terminal. This words it for the page.

import { h } from "./dom.js";

const FLAG = /(?<![\w-])--[a-z][a-z-]+/;
const CLAUSE = /((?:; |, or |, and )(?=(?:[^`]*`[^`]*`)*[^`]*$))/;

/** Without the advice that names a flag, and with what is in backticks as code. */
export function worded(message, { capital = true } = {}) {
  const [cause, ...rest] = message.split(CLAUSE);
  let text = cause.replace(/^--([a-z-]+)/, (_, flag) => `“${flag.replaceAll("-", " ")}”`);
  for (let place = 0; place < rest.length; place += 2) {
    if (!FLAG.test(rest[place + 1])) text += rest[place] + rest[place + 1];
  }
  if (capital) text = capitalised(text);
  return text.split(/`([^`]*)`/).map((piece, place) => (place % 2 ? h("code", piece) : piece));
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
