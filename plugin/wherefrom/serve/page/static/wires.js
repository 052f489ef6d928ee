// The geometry of the chain: where the answer and the documents stand, and the path of each wire.

const GAP = 8; // pixels between documents
const BEND = 10; // the radius of a corner
const MOST_CURVES = 12; // wires in all; more would merge into a wedge, so they share trunks instead

/** The stylesheet puts the nodes in three columns, or in a narrow window in one. */
export function arrange(graph, answer, sources, wires) {
  const stacked = getComputedStyle(graph).display !== "grid";
  const box = (node) => boxIn(graph, node);
  for (const node of [answer, ...sources]) node.style.marginTop = "";
  if (!stacked) {
    const cited = wires.filter((wire) => wire.from === answer && wire.cited);
    level(
      answer,
      (cited.length ? cited : wires.slice(0, 1)).map(({ to }) => box(to)),
      box,
      0,
    );
    sources.forEach((node, index) => {
      const own = wires.filter(({ to }) => to === node);
      const near = own.some((wire) => wire.cited) ? own.filter((wire) => wire.cited) : own.slice(0, 1);
      level(
        node,
        near.map(({ from }) => box(from)),
        box,
        index ? GAP : 0,
      );
    });
  }
  const crowded = wires.length > MOST_CURVES;
  const [fromAnswer, toSource] = stacked ? [dropping, returning] : [branching, crowded ? gathering : curving];
  for (const { from, to, lane, path } of wires) {
    const route = from === answer ? fromAnswer : toSource;
    path.setAttribute("d", route(box(from), box(to), lane));
  }
}

function boxIn(graph, node) {
  const [outer, { left, right, top, bottom }] = [graph, node].map((each) => each.getBoundingClientRect());
  const y = (top + bottom) / 2 - outer.top;
  return { left: left - outer.left, right: right - outer.left, bottom: bottom - outer.top, y };
}

/** Moves a node down to the middle of its neighbours, but never far from the first, which is the one in view. */
function level(node, neighbours, box, least) {
  const near = neighbours.slice(0, 5);
  node.style.marginTop = `${Math.max((near[0].y + near.at(-1).y) / 2 - box(node).y, least)}px`;
}

function curving(from, to) {
  const x = (from.right + to.left) / 2;
  return `M${from.right} ${from.y}C${x} ${from.y} ${x} ${to.y} ${to.left} ${to.y}`;
}

function branching(from, to) {
  return cornered(from.right, from.y, (from.right + to.left) / 2, to.left, to.y);
}

function dropping(from, to) {
  const x = from.left + BEND;
  return `M${x} ${from.bottom}V${to.y - BEND}Q${x} ${to.y} ${x + BEND} ${to.y}H${to.left}`;
}

/** Each document has a lane of its own; `lane` is from 0 to 1. */
function gathering(from, to, lane) {
  const x = from.right + BEND + lane * (to.left - from.right - 2 * BEND);
  return cornered(from.right, from.y, x, to.left, to.y);
}

/** Down the right margin, in lanes too. */
function returning(from, to, lane) {
  return cornered(from.right, from.y, from.right + BEND + lane * 20, to.right, to.y);
}

function cornered(startX, startY, x, endX, endY) {
  const rise = Math.max(-BEND, Math.min(BEND, (endY - startY) / 2));
  const onward = x + Math.sign(endX - x) * BEND;
  return `M${startX} ${startY}H${x - BEND}Q${x} ${startY} ${x} ${startY + rise}V${endY - rise}Q${x} ${endY} ${onward} ${endY}H${endX}`;
}
