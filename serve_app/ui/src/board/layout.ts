/** Where the cards of the dependency graph stand. */

import { Graph, layout } from "@dagrejs/dagre";

export const TILE = { width: 220, height: 74 };

/** Each card's number, and those that it waits for. */
export type Shape = [number, number[]][];

interface Point {
  x: number;
  y: number;
}

export function layOut(shape: Shape) {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 10, ranksep: 44 });
  for (const [number] of shape) graph.setNode(`${number}`, { ...TILE });
  for (const [from, to] of directLinks(shape)) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);

  const centreOf = (number: number | string) => graph.node(`${number}`) as Point;
  const arrows = graph.edges().map((edge) => {
    const [from, to] = [centreOf(edge.v), centreOf(edge.w)];
    // Of dagre's points, every second one lies between two tiles of a column that the arrow passes.
    const passed = (graph.edge(edge).points as Point[]).slice(1, -1).filter((_, index) => index % 2);
    const gates = [from, ...passed, to];
    return { from: Number(edge.v), to: Number(edge.w), path: pathThrough(gates) };
  });
  const { width, height } = graph.graph();
  const cornerOf = (number: number) => ({
    left: centreOf(number).x - TILE.width / 2,
    top: centreOf(number).y - TILE.height / 2,
  });
  return { width, height, arrows, cornerOf };
}

/** Leaves out a link that a longer way implies, which would only add lines. */
function directLinks(shape: Shape) {
  const waitsFor = new Map(shape);
  const known = new Map<number, bigint>();
  const bit = (number: number) => 1n << BigInt(number);

  /** All that it waits for, however indirectly, as a set of bits. */
  function ancestors(number: number): bigint {
    const found =
      known.get(number) ??
      (waitsFor.get(number) ?? []).reduce((all, each) => all | bit(each) | ancestors(each), 0n);
    known.set(number, found);
    return found;
  }

  return shape.flatMap(([number, before]) => {
    const implied = before.reduce((all, each) => all | ancestors(each), 0n);
    return before
      .filter((each) => waitsFor.has(each) && !(implied & bit(each)))
      .map((each) => [each, number]);
  });
}

/** Level within a column, and curved between two. */
function pathThrough([from, ...rest]: Point[]) {
  let { x, y } = from as Point;
  x += TILE.width / 2;
  let path = `M${x},${y}`;
  for (const gate of rest) {
    const left = gate.x - TILE.width / 2;
    const middle = (x + left) / 2;
    path += `H${x}C${middle},${y} ${middle},${gate.y} ${left},${gate.y}`;
    [x, y] = [left + TILE.width, gate.y];
  }
  return path;
}
