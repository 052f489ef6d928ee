// A long or wide table, and its download, which is made of the rows that are shown.

import { fill, h, saveFile } from "./dom.js";
import { count, facts, table } from "./widgets.js";

const FORMULA = /^([\t\r]|\s*[=+\-@＝＋－＠])/;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/;

/** `cell` draws a value and `text` spells it. `step` rows are drawn at first, and added by each click. */
export function grid(columns, rows, { cell, text, step }) {
  const pane = h("div.scrolls", { tabindex: 0, role: "region", "aria-label": "Rows" });
  const more = h("div.row");
  const upright = h("input", { type: "checkbox", onchange: show });
  let limit = step;

  function show() {
    const cells = rows.slice(0, limit).map((row) => row.map((value) => h("div", cell(value))));
    const record = (row) => h("li", facts(new Map(columns.map((name, index) => [name, row[index]]))));
    fill(pane, upright.checked ? h("ol.records", cells.map(record)) : table(columns, cells));
    function onclick() {
      pane.focus({ preventScroll: true });
      limit += step;
      show();
    }
    fill(
      more,
      limit < rows.length && [
        h("span.quiet", `The first ${count(limit, "row")}`),
        h("button", { onclick }, "Show more"),
      ],
    );
  }

  const onclick = () => saveFile(csv([columns, ...rows.map((row) => row.map(text))]), "result.csv");
  show();
  return {
    controls: [
      columns.length > 3 && h("label.inline", upright, "Row by row"),
      h("button", { onclick }, "Download CSV"),
    ],
    content: [pane, more],
  };
}

/** As the endpoint's `csv`: no cell is a formula, and a mark tells Excel that it is UTF-8. */
function csv(rows) {
  function written(value) {
    const safe = FORMULA.test(value) && !NUMBER.test(value) ? `'${value}` : value;
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  }
  return new Blob(["\ufeff", ...rows.map((row) => `${row.map(written).join(",")}\r\n`)], { type: "text/csv" });
}
