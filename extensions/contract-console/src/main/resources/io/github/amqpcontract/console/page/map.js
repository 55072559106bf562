// The contract as a live picture.
import { h } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { href, replace } from './address.js';
import { around } from './flows.js';
import { compact, count } from './format.js';
import { layOut } from './layout.js';
import { NodePanel, Replacement } from './panel.js';
import { serviceNames } from './receivers.js';
import { matches } from './search.js';
import { Badge, Empty, Notice, SearchBox, Sparkline } from './widgets.js';

/**
 * @param {GraphNode} node
 * @param {StateView | undefined} state
 */
function troublesOf(node, state) {
  const drifts = state?.drift?.value?.some(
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
        status.dead !== null && status.dead > 0 && [' · ', h('b', null, `${compact(status.dead)} dead`)],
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
    node.replaces !== null && h(Replacement, { node, status }),
    troubles.length > 0 &&
      h(
        'span',
        { class: 'flags' },
        troubles.map((trouble) => h(Badge, { tone: 'bad' }, trouble)),
      ),
  ];
}

/** @param {ViewProps & { shown: { nodes: GraphNode[], edges: GraphEdge[] } }} props */
function Graph({ shown, contract, state, services, query }) {
  const narrow = Boolean(query.focus);
  const withServices = contract.hasServices;
  const layout = useMemo(() => layOut(shown.nodes, shown.edges, { narrow, withServices }), [shown, narrow]);
  const frame = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [room, setRoom] = useState(Infinity);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? Infinity));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    frame.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [layout, room]);
  /** @param {import('./layout.js').Box} box */
  const place = ({ left, top, width, height }) => ({
    '--left': `${left}px`,
    '--top': `${top}px`,
    '--width': `${width}px`,
    '--height': `${height}px`,
  });
  const zoom = String(Math.max(0.7, Math.min(1, room / layout.width)));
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
        layout.edges.map(
          ({ edge, label, x, y }) => label && h('text', { x, y: y - 6 }, label, h('title', null, edge.label)),
        ),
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
          node.hasServices &&
            services?.value &&
            h(
              'small',
              null,
              `${node.kind === 'route' ? 'from' : 'handled by'} ${serviceNames(services.value, node.id)}`,
            ),
        );
      }),
    ),
  );
}

/**
 * Why the map cannot say that all is well, even with no flag on it.
 * @param {ViewProps} props
 */
function doubt({ state, down }) {
  if (down || !state || state.broker.connecting) return 'their state is not known';
  if (state.broker.alarm.value?.reason) return 'publishers are blocked';
  if (state.drift?.problem) return 'drift is not known';
  if (state.drift && !state.drift.value) return 'checking for drift';
  return state.broker.alarm.value ? '' : state.broker.alarm.problem ? 'alarms are not known' : 'checking for alarms';
}

/** @param {ViewProps} props */
export function MapView(props) {
  const { contract, state, down, services, query } = props;
  const queues = contract.nodes.filter(({ kind }) => kind === 'queue');
  const troubled = contract.nodes.filter((node) => troublesOf(node, state).length > 0);
  const focus = contract.nodes.find(({ id }) => id === query.focus);
  const matching = (query.only ? troubled : contract.nodes).filter((node) =>
    matches(query.q, [node.title, node.name, ...node.parts, ...(services?.value?.byNode[node.id] ?? [])], node.keys),
  );
  const ids = (focus ? [focus] : matching).map(({ id }) => id);
  const shown = useMemo(() => around(ids, contract), [ids.join('\n')]);
  const unsure = doubt(props);
  const flagged = !down && troubled.length > 0 && `${troubled.length} in trouble`;
  const summary = [count(queues.length, 'queue'), flagged, unsure || (!flagged && 'all well')]
    .filter(Boolean)
    .join(', ');
  const untroubled = unsure ? `No queue is flagged, but ${unsure}` : 'Nothing is in trouble';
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
          label: 'Find a queue, exchange, message or key',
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
    state?.drift?.problem && h(Notice, { tone: 'warn' }, `Drift is not known. ${state.drift.problem}`),
    services?.problem && h(Notice, { tone: 'warn' }, `The deployed services are not known. ${services.problem}`),
    h(
      'div',
      { class: focus ? 'with-panel' : '' },
      shown.nodes.length === 0
        ? h(
            Empty,
            { title: query.only && troubled.length === 0 ? untroubled : 'Nothing matches' },
            h('a', { href: href('map') }, 'Show the whole map'),
          )
        : h(Graph, { ...props, shown }),
      focus &&
        h(NodePanel, {
          node: focus,
          contract,
          services: services?.value,
          status: statusOf(focus, state),
          troubles: troublesOf(focus, state),
          close: href('map', { ...query, focus: undefined }),
        }),
    ),
  );
}
