// Who gets a message, and which services stand behind a route or a queue.
import { h } from 'preact';
import { href } from './address.js';

/**
 * @param {ServicesView} services
 * @param {string} id of a route's or a queue's node
 */
export const serviceNames = (services, id) => services.byNode[id]?.join(', ') || 'no service';

/** @param {{ entry: CatalogueEntry, services?: ServicesView | null }} props */
export function Receivers({ entry, services }) {
  const own = entry.receivers.map(({ queue, field, condition }) =>
    h(
      'div',
      null,
      h('a', { href: href('map', { focus: `queue:${queue}` }) }, queue),
      field && field !== entry.id && h('span', { class: 'quiet' }, ` as ${field}`),
      condition && h('small', null, condition),
      services && h('small', null, `handled by ${serviceNames(services, `queue:${queue}`)}`),
    ),
  );
  const others = (services?.elsewhere[entry.id] ?? []).map(({ queue, handlers }) =>
    h('div', null, queue, h('small', null, `not in this contract; handled by ${handlers.join(', ') || 'no service'}`)),
  );
  return h('div', { class: 'receivers' }, own.length + others.length > 0 ? [own, others] : 'No queue of this contract');
}
