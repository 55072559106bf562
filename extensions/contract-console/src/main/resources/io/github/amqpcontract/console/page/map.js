// The contract as a live picture.
import { h } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { href, replace } from './address.js';
import { compact, count } from './format.js';
import { layOut } from './layout.js';
import { NodePanel } from './panel.js';
import { Badge, Empty, SearchBox, Sparkline } from './widgets.js';

/**
 * These nodes, with all that leads to them and all that they lead to.
 * @param {string[]} ids
 * @param {GraphEdge[]} edges
 */
function connected(ids, edges) {
  /** @type {(near: 'from' | 'to', far: 'from' | 'to') => Set<string>} */
  const walk = (near, far) => {
    const found = new Set(ids);
    for (const id of found) {
      for (const edge of edges) if (edge[near] === id) found.add(edge[far]);
    }
    return found;
  };
  return new Set([...walk('from', 'to'), ...walk('to', 'from')]);
}

/**
 * What to draw for these nodes. A route and a queue that only share an exchange do not belong together.
 * @param {string[]} ids
 * @param {ContractView} contract
 */
function around(ids, { edges, messages }) {
  const deliveries = messages.flatMap(({ id, receivers }) =>
    receivers.map(({ queue }) => [`route:${id}`, `queue:${queue}`]),
  );
  const ends = new Set(deliveries.flat());
  const related = new Set([
    ...connected(
      ids.filter((id) => !ends.has(id)),
      edges,
    ),
    ...deliveries.filter((pair) => pair.some((id) => ids.includes(id))).flat(),
  ]);
  return new Set([...connected(ids, edges)].filter((id) => related.has(id) || !ends.has(id)));
}

/**
 * @param {GraphNode} node
 * @param {StateView | undefined} state
 */
function troublesOf(node, state) {
  const drifts = state?.drift?.findings.some(
    ({ resource, name }) => node.parts.includes(name) && (node.kind === 'queue' || resource !== 'queue'),
  );
  return [...(statusOf(node, state)?.troubles ?? []), ...(drifts ? ['drift'] : [])];
}

/**
 * @param {GraphNode} node
 * @param {StateView | undefined} state
 */
const statusOf = (node, state) => (node.kind === 'queue' ? state?.broker.queues[node.name] : undefined);

/** @param {{ node: GraphNode, status: QueueStatus | undefined, troubles: string[] }} props */
function QueueCard({ node, status, troubles }) {
  const figures = status?.known
    ? [
        node.countsConsumers ? count(status.consumers, 'consumer') : node.detail,
        node.detail.endsWith('partitions') && ` · ${node.detail}`,
        status.waiting > 0 && ` · ${compact(status.waiting)} waiting`,
        status.dead > 0 && [' · ', h('b', null, `${compact(status.dead)} dead`)],
      ]
    : node.detail;
  return [
    h(
      'span',
      { class: 'row' },
      h('strong', null, node.title),
      h('span', { class: 'depth' }, status?.known ? compact(status.depth) : '–'),
    ),
    h('span', { class: 'row' }, h('small', null, figures), h(Sparkline, { values: status?.trend ?? [] })),
    troubles.length > 0 &&
      h(
        'span',
        { class: 'flags' },
        troubles.map((trouble) => h(Badge, { tone: 'bad' }, trouble)),
      ),
  ];
}

/** @param {{ nodes: GraphNode[], edges: GraphEdge[], state: StateView | undefined, query: Query }} props */
function Graph({ nodes, edges, state, query }) {
  const layout = useMemo(() => layOut(nodes, edges), [nodes.map(({ id }) => id).join('\n')]);
  const frame = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [room, setRoom] = useState(Infinity);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? Infinity));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  /** @param {import('./layout.js').Box} box */
  const place = ({ left, top, width, height }) => ({
    '--left': `${left}px`,
    '--top': `${top}px`,
    '--width': `${width}px`,
    '--height': `${height}px`,
  });
  const zoom = String(Math.max(0.75, Math.min(1, room / layout.width)));
  return h(
    'div',
    { class: 'graph', ref: frame },
    h(
      'div',
      { class: 'plane', style: { '--width': `${layout.width}px`, '--height': `${layout.height}px`, '--zoom': zoom } },
      h(
        'svg',
        { class: 'edges', width: layout.width, height: layout.height, 'aria-hidden': true },
        layout.edges.map(({ edge, path }) => h('path', { d: path, class: edge.dashed ? 'dashed' : '' })),
        layout.edges.map(({ label, x, y }) => label && h('text', { x, y: y - 6 }, label)),
      ),
      layout.nodes.map(({ node, box }) => {
        const troubles = troublesOf(node, state);
        const current = node.id === query.focus;
        return h(
          'a',
          {
            key: node.id,
            class: `node ${node.kind} ${troubles.length > 0 ? 'trouble' : ''}`,
            style: place(box),
            href: href('map', { ...query, focus: current ? undefined : node.id }),
            title: node.name,
            'aria-current': current,
          },
          node.kind === 'queue'
            ? h(QueueCard, { node, status: statusOf(node, state), troubles })
            : [h('strong', null, node.title), h('small', null, [node.detail, ...troubles].join(' · '))],
        );
      }),
    ),
  );
}

/** @param {ViewProps} props */
export function MapView({ contract, state, query }) {
  const queues = contract.nodes.filter(({ kind }) => kind === 'queue');
  const troubled = contract.nodes.filter((node) => troublesOf(node, state).length > 0);
  const focus = contract.nodes.find(({ id }) => id === query.focus);
  const wanted = (query.q ?? '').toLowerCase();
  const matching = (query.only ? troubled : contract.nodes).filter((node) =>
    [node.title, node.name, ...node.parts].some((name) => name.toLowerCase().includes(wanted)),
  );
  const ids = (focus ? [focus] : matching).map(({ id }) => id);
  const shown = useMemo(() => around(ids, contract), [ids.join('\n')]);
  const summary =
    !state || state.broker.connecting || state.broker.problem
      ? count(queues.length, 'queue')
      : `${count(queues.length, 'queue')}, ${troubled.length === 0 ? 'all well' : `${troubled.length} in trouble`}`;
  return h(
    'article',
    null,
    h(
      'div',
      { class: 'toolbar' },
      h('div', { class: 'heading' }, h('h1', null, 'Map'), h('span', { class: 'quiet' }, summary)),
      h(
        'div',
        { class: 'buttons' },
        h(SearchBox, {
          label: 'Find a queue, exchange or message',
          value: query.q ?? '',
          onSearch: (q) => replace('map', { q, only: query.only }),
        }),
        h(
          'a',
          {
            class: 'button',
            href: href('map', { q: query.q, only: query.only ? undefined : 'trouble' }),
            'aria-current': Boolean(query.only),
          },
          'Only trouble',
        ),
      ),
    ),
    h(
      'div',
      { class: focus ? 'with-panel' : '' },
      shown.size === 0
        ? h(
            Empty,
            { title: query.only && !wanted ? 'Nothing is in trouble' : 'Nothing matches' },
            h('a', { href: href('map') }, 'Show the whole map'),
          )
        : h(Graph, {
            nodes: contract.nodes.filter(({ id }) => shown.has(id)),
            edges: contract.edges.filter(({ from, to }) => shown.has(from) && shown.has(to)),
            state,
            query,
          }),
      focus &&
        h(NodePanel, {
          node: focus,
          contract,
          status: statusOf(focus, state),
          troubles: troublesOf(focus, state),
          close: href('map', { ...query, focus: undefined }),
        }),
    ),
  );
}
