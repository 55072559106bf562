// What the outbox has not sent.
import { h } from 'preact';
import { count, number } from './format.js';
import { Card, Empty, Figures, Table, Time, Unseen } from './widgets.js';

/** @param {UnsentRow} row */
const address = (row) => [row.messageId, h('small', null, [row.exchange, row.routingKey].filter(Boolean).join(' · '))];

/** @type {(rows: UnsentRow[]) => Children} */
const rowTable = (rows) =>
  h(Table, {
    heads: ['Row', 'Message', 'Ordering key', 'Added', 'Failures', 'Last error'],
    rows: rows.map((row) => [
      row.id,
      address(row),
      row.orderingKey,
      h(Time, { millis: row.addedAt }),
      number(row.failures),
      row.lastError,
    ]),
  });

/** @param {ViewProps} props */
export function OutboxPage({ contract, outbox }) {
  if (!contract.hasDatabase) return h(Empty, { title: 'There is no database' }, 'Start the console with --database.');
  const view = outbox?.value;
  return h(
    'article',
    null,
    h('h1', null, 'Outbox'),
    h('p', { class: 'lead' }, 'Messages that were committed and are not sent yet. The console changes none of them.'),
    !view
      ? h(Unseen, { look: outbox, what: 'The outbox' })
      : [
          h(Card, { title: 'Backlog' }, h(Figures, { figures: { Pending: view.pending, Parked: view.parked } })),
          view.oldest && h(Card, { title: 'The oldest row' }, rowTable([view.oldest])),
          view.parked > 0 &&
            h(
              Card,
              { title: 'Parked rows' },
              h(
                'p',
                { class: 'quiet' },
                'Each holds up the later messages of its key until it is released or discarded.',
                view.parked > view.parkedRows.length &&
                  ` These are the oldest ${view.parkedRows.length} of ${count(view.parked, 'row')}.`,
              ),
              rowTable(view.parkedRows),
            ),
        ],
  );
}
