// What is known of the one part of the map that has the focus.
import { h } from 'preact';
import { href } from './address.js';
import { number } from './format.js';
import { Facts, Notice, Sparkline } from './widgets.js';

const MEANINGS = new Map([
  ['no consumer', 'No worker is taking its messages.'],
  ['growing', 'Messages arrive faster than they are handled.'],
  ['new dead letters', 'Messages have failed for good in the last five minutes.'],
  ['stranded messages', 'Delayed messages could not go on when they were due. Run drift to see why.'],
  ['missing', 'It is not on the broker. A service declares it when it starts.'],
  ['no access', 'The broker does not let this user ask about it.'],
  ['drift', 'It differs from the contract.'],
]);

/** @param {{ status: QueueStatus }} props */
function Figures({ status }) {
  const figures = { Ready: status.depth, Consumers: status.consumers, Waiting: status.waiting, Dead: status.dead };
  return [
    h(
      'div',
      { class: 'figures' },
      Object.entries(figures).map(([label, value]) =>
        h('div', null, h('strong', null, number(value)), h('small', null, label)),
      ),
    ),
    h(Sparkline, { values: status.trend }),
    h('small', null, 'Ready messages, over five minutes at most'),
  ];
}

/**
 * @param {{ node: GraphNode, contract: ContractView, status: QueueStatus | undefined, troubles: string[],
 *   close: string }} props
 */
export function NodePanel({ node, contract, status, troubles, close }) {
  const messages = contract.messages.filter((entry) =>
    node.kind === 'queue'
      ? entry.receivers.some(({ queue }) => queue === node.name)
      : (node.kind === 'route' ? entry.id : entry.exchange) === node.name,
  );
  /** @type {[string, Children][]} */
  const rows = [
    ...node.facts.map(({ label, text }) => /** @type {[string, Children]} */ ([label, text])),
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
    troubles.map((trouble) =>
      h(
        Notice,
        { tone: 'warn' },
        MEANINGS.get(trouble) ??
          `Its ${trouble.replace(/(missing|no access)$/, (why) => (why === 'missing' ? 'is missing' : 'cannot be asked about'))}.`,
      ),
    ),
    status?.known && h(Figures, { status }),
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
