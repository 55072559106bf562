// What is known of the one part of the map that has the focus.
import { h } from 'preact';
import { href } from './address.js';
import { compact } from './format.js';
import { Receivers, serviceNames } from './receivers.js';
import { Facts, Figures, Notice, Sparkline } from './widgets.js';

const MEANINGS = new Map([
  ['no consumer', 'No worker is taking its messages.'],
  ['growing', 'Messages arrive faster than they are handled.'],
  ['stuck', 'It has a consumer, and its backlog has not shrunk for 20 s. A handler may hang, wait or be very slow.'],
  ['new dead letters', 'Messages have failed for good in the last five minutes.'],
  ['stranded messages', 'Delayed messages could not go on when they were due. Run drift to see why.'],
  ['drift', 'It differs from the contract.'],
]);

/** Why a queue has no figures. The flag may begin with which of a card's queues it is about. */
const SILENCES = new Map([
  ['missing', 'is not on the broker. A service declares it when it starts.'],
  ['no access', 'cannot be asked about, because the broker does not let this user.'],
  ['no answer', 'does not say what it holds. Its node may be down or overloaded, or it may have no leader.'],
]);

/** @param {string} trouble */
function meaning(trouble) {
  const [why = '', sentence] = [...SILENCES].find(([flag]) => trouble.endsWith(flag)) ?? [];
  const which = trouble.slice(0, -why.length);
  return MEANINGS.get(trouble) ?? `${which ? `Its ${which}` : 'It '}${sentence}`;
}

/** @param {{ node: GraphNode, status: QueueStatus | undefined }} props */
export function Replacement({ node, status }) {
  const progress = status?.replacement;
  return h(
    'span',
    { class: 'replacement' },
    h(
      'span',
      { class: 'row' },
      h('small', null, `replaces ${node.replaces}`),
      progress && h('progress', { 'aria-label': 'Replacement', value: progress.step, max: progress.steps }),
    ),
    h(
      'small',
      null,
      progress ? [progress.phase, progress.left > 0 && ` · ${compact(progress.left)} left`] : 'progress unknown',
    ),
  );
}

/** @param {{ node: GraphNode, status: QueueStatus }} props */
const QueueFigures = ({ node, status }) => [
  h(Figures, {
    figures: {
      Ready: status.depth,
      ...(node.countsConsumers && { Consumers: status.consumers, Waiting: status.waiting }),
      ...(status.dead !== null && { Dead: status.dead }),
    },
  }),
  h(Sparkline, { values: status.trend }),
  h('small', null, 'Ready messages, over five minutes at most'),
];

/**
 * @param {{ node: GraphNode, contract: ContractView, status: QueueStatus | undefined, troubles: string[],
 *   services?: ServicesView | null, close: string }} props
 */
export function NodePanel({ node, contract, services, status, troubles, close }) {
  const messages = contract.messages.filter((entry) =>
    node.kind === 'queue'
      ? entry.receivers.some(({ queue }) => queue === node.name)
      : (node.kind === 'route' ? entry.id : entry.exchange) === node.name,
  );
  const route = node.kind === 'route' && messages[0];
  /** @type {[string, Children][]} */
  const rows = [
    ...node.facts.map(({ label, text }) => /** @type {[string, Children]} */ ([label, text])),
    [route ? 'Published by' : 'Handled by', node.hasServices && services && serviceNames(services, node.id)],
    ['Received by', route && h(Receivers, { entry: route, services })],
    [
      'Messages',
      messages.length > 0 &&
        messages.map(({ id, title }) => h('div', null, h('a', { href: href('messages', { id }) }, title))),
    ],
  ];
  return h(
    'aside',
    { class: 'card panel' },
    h(
      'div',
      { class: 'toolbar' },
      h('div', null, h('h2', null, node.title), h('small', null, node.detail)),
      h('a', { href: close }, 'Show all'),
    ),
    troubles.map((trouble) => h(Notice, { tone: 'warn' }, meaning(trouble))),
    node.replaces !== null && h(Replacement, { node, status }),
    status?.known && h(QueueFigures, { node, status }),
    h(Facts, { rows }),
    h(
      'div',
      { class: 'buttons' },
      node.hasDeadLetters &&
        h('a', { class: 'button solid', href: href('letters', { queue: node.name }) }, 'See its dead letters'),
      troubles.includes('drift') && h('a', { class: 'button', href: href('drift') }, 'See the drift'),
    ),
  );
}
