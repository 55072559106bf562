// Which parts of the map belong together. The server says where messages go, and nothing here guesses at it.

/**
 * The links that can be followed from a node, in one direction.
 * @param {string} id
 * @param {Link[]} links
 * @param {'from' | 'to'} near
 */
function followed(id, links, near) {
  const reached = new Set([id]);
  for (const each of reached) {
    for (const link of links) if (link[near] === each) reached.add(near === 'from' ? link.to : link.from);
  }
  return links.filter((link) => reached.has(link[near]));
}

/**
 * What to draw for these nodes: their own links, and each flow of messages through them, from its start to its ends.
 * @param {string[]} ids
 * @param {ContractView} contract
 */
export function around(ids, { nodes, edges, flows }) {
  if (ids.length === nodes.length) return { nodes, edges };
  const links = ids.flatMap((id) => [
    ...edges.filter(({ from, to }) => from === id || to === id),
    ...flows.flatMap((flow) => [...followed(id, flow, 'from'), ...followed(id, flow, 'to')]),
  ]);
  const ends = new Set([...ids, ...links.flatMap(({ from, to }) => [from, to])]);
  const pairs = new Set(links.map(({ from, to }) => JSON.stringify([from, to])));
  return {
    nodes: nodes.filter(({ id }) => ends.has(id)),
    edges: edges.filter(({ from, to }) => pairs.has(JSON.stringify([from, to]))),
  };
}
