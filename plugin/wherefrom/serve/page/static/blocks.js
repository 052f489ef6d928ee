// An answer's text as paragraphs, lists and code.

import { h } from "./dom.js";

const FENCE = /^\s*(`{3,})(?!`)\w*\s*$/;
const ITEM = /^( *)(•|\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+|\(?(?:[a-z]|[ivx]+|\d+)\)) +(.*)/;

/** `inline` draws the text of a paragraph or an item. Code is left as it is. */
export function blocks(text, inline) {
  const [lines, found] = [text.split("\n"), []];
  while (lines.length) {
    const line = lines.shift();
    const [fence, item] = [line.match(FENCE), line.match(ITEM)];
    if (fence) {
      const closing = new RegExp(`^\\s*${fence[1]}((?: ?\\[\\w+\\])*)\\s*$`);
      const end = lines.findIndex((each) => closing.test(each));
      const code = lines.splice(0, end < 0 ? lines.length : end).join("\n");
      const marks = lines.shift()?.match(closing)[1];
      found.push(h("pre.sheet", { dir: "ltr" }, h("code", code)), ...(marks ? [h("p", inline(marks))] : []));
    } else if (item) {
      if (found.at(-1)?.tagName !== "UL") found.push(h("ul.items", { role: "list" }));
      const entry = h("li", { dir: "auto" }, h("span.marker", item[2]), " ", h("span", inline(item[3])));
      entry.style.setProperty("--level", item[1].length >> 1);
      found.at(-1).append(entry);
    } else if (/^ {2}\s*\S/.test(line) && found.at(-1)?.tagName === "UL") {
      found.at(-1).lastChild.lastChild.append(h("p", inline(line.trim())));
    } else if (line.trim()) {
      found.push(h("p", { dir: "auto" }, inline(line)));
    }
  }
  return found;
}
