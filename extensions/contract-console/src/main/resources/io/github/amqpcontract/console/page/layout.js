// Where the map's nodes and edges go. dagre orders and places them, from left to right.

/**
 * @typedef {{ left: number, top: number, width: number, height: number }} Box
 * @typedef {{ x: number, y: number }} Point
 */

/** The size with one line of title, and how much of the width that title cannot use. */
const SIZES = {
  route: { width: 190, height: 50, margin: 38 },
  exchange: { width: 140, height: 56, margin: 30 },
  delay: { width: 190, height: 70, margin: 90 },
  queue: { width: 310, height: 70, margin: 100 },
};
const TITLE_LINE = 21;
const SMALL_LINE = 18;
const MAX_LABEL = 30;
const CHARACTER_WIDTH = 6.7;

/** Keys tend to differ at their ends. @param {string} label */
const shorten = (label) =>
  label.length > MAX_LABEL ? `${label.slice(0, MAX_LABEL / 2 - 1)}…${label.slice(-MAX_LABEL / 2)}` : label;

const ruler = new OffscreenCanvas(0, 0).getContext('2d');

/**
 * A card grows until it holds its whole title, since two long names may differ anywhere.
 * @param {GraphNode} node
 * @param {boolean} withServices
 */
function sizeOf(node, withServices) {
  const { width, height, margin } = SIZES[node.id.startsWith('delay:') ? 'delay' : node.kind];
  if (ruler) ruler.font = `600 14px ${getComputedStyle(document.body).fontFamily}`;
  const titleWidth = ruler?.measureText(node.title).width ?? 0;
  // Each line that is broken may end a letter short.
  const lines = titleWidth <= width - margin ? 1 : Math.ceil(titleWidth / (width - margin - 10));
  const smallLines = Number(withServices && node.hasServices) + 2 * Number(node.replaces !== null);
  return { width, height: height + (lines - 1) * TITLE_LINE + smallLines * SMALL_LINE };
}

/** @param {Point[]} points */
function curve(points) {
  return points
    .map(({ x, y }, n) => {
      const last = points[n - 1];
      return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join(' ');
}

/**
 * @param {GraphNode[]} nodes
 * @param {GraphEdge[]} edges
 * @param {{ narrow: boolean, withServices: boolean }} options
 */
export function layOut(nodes, edges, { narrow, withServices }) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 24, edgesep: 16, ranksep: narrow ? 36 : 120, marginx: 4, marginy: 12 });
  for (const node of nodes) graph.setNode(node.id, sizeOf(node, withServices));
  for (const { from, to, label } of edges) {
    // A route that needs no exchange skips that column, so that the queues line up.
    const minlen = from.startsWith('route:') && to.startsWith('queue:') ? 2 : 1;
    graph.setEdge(from, to, {
      minlen,
      width: shorten(label).length * CHARACTER_WIDTH,
      height: label ? 14 : 0,
      labelpos: 'c',
    });
  }
  dagre.layout(graph);

  /** @param {GraphEdge} edge */
  const route = (edge) => {
    const [from, to, line] = [graph.node(edge.from), graph.node(edge.to), graph.edge(edge.from, edge.to)];
    const side = to.x > from.x ? 0.5 : -0.5;
    const start = { x: from.x + side * from.width, y: from.y };
    const end = { x: to.x - side * to.width, y: to.y };
    const label = shorten(edge.label);
    const between = line.points.slice(1, -1);
    // An edge between neighbouring columns runs level with its end, under its label.
    const middle = between.length === 1 ? { x: between[0]?.x ?? 0, y: end.y } : (between[between.length >> 1] ?? end);
    const several = edges.some((other) => other.to === edge.to && other !== edge);
    const y = several ? (between[between.length >> 1] ?? end).y : middle.y;
    const half = side * label.length * CHARACTER_WIDTH;
    const underLabel = label
      ? [
          { x: middle.x - half, y },
          { x: middle.x + half, y },
        ]
      : [];
    const way = between.length === 1 ? underLabel : between;
    return { edge, label, x: middle.x, y, path: curve([start, ...way, end]) };
  };
  /** @param {GraphNode} node */
  const place = (node) => {
    const { x, y, width, height } = graph.node(node.id);
    return { node, box: { left: x - width / 2, top: y - height / 2, width, height } };
  };
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    // In reading order, which is also the order of the Tab key.
    nodes: nodes.map(place).sort((a, b) => a.box.left - b.box.left || a.box.top - b.box.top),
    edges: edges.map(route),
  };
}
