// A box for code, with line numbers.

import { fill, h } from "./dom.js";

export function editor(label, onedit) {
  const numbers = h("div.line-numbers", { "aria-hidden": "true" });
  const box = h("textarea.code", {
    rows: 12,
    dir: "ltr",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    required: true,
    "aria-label": label,
    oninput() {
      number();
      onedit(box.value);
    },
    onscroll: () => (numbers.style.translate = `0 ${-box.scrollTop}px`),
    onkeydown: (event) =>
      event.key === "Enter" && (event.ctrlKey || event.metaKey) && box.form.requestSubmit(),
  });

  function number(faulty = null) {
    const lines = box.value.split("\n").map((_, index) => `${index + 1}\n`);
    const parts = faulty
      ? [lines.slice(0, faulty - 1).join(""), h("b.faulty", lines[faulty - 1]), lines.slice(faulty).join("")]
      : lines.join("");
    fill(numbers, parts);
  }

  return {
    element: h("div.editor", h("div.gutter", numbers), box),
    read: () => box.value,
    write(text) {
      box.value = text;
      number();
    },
    /** Both count from 1, and `column` counts code points. */
    point({ line, column }) {
      const lines = box.value.split("\n");
      const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")];
      const offset = before.join("\n").length;
      box.setSelectionRange(offset, offset);
      box.blur(); // a box scrolls to its caret only as it takes the focus
      box.focus();
      box.scrollTop = (line - 1) * parseFloat(getComputedStyle(box).lineHeight) - box.clientHeight / 2;
      number(line);
    },
  };
}
