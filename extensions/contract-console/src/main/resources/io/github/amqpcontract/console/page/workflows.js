// How many instances of each workflow are in each state, and which have been there longest.
import { h } from 'preact';
import { href, withQuery } from './address.js';
import { useAnswer } from './api.js';
import { count, number } from './format.js';
import { Badge, Card, Empty, Table, Time, Unseen } from './widgets.js';

/**
 * @template T
 * @param {Look<T> | undefined} last
 */
const pause = (last) => (last?.value || last?.problem ? 2000 : 300);

/** @param {{ state: StateRow }} props */
function OldestInstances({ state }) {
  const path = withQuery('workflows/oldest', { workflow: state.workflow, state: state.state });
  /** @type {import('./api.js').Answer<Look<InstanceRow[]>>} */
  const answer = useAnswer(path, pause);
  const look = answer.path === path ? answer.data : undefined;
  return h(
    Card,
    { title: `The oldest of ${state.workflow} in ${state.state}` },
    !look?.value
      ? h(Unseen, { look, what: 'The instances' })
      : h(Table, {
          heads: ['Key', 'In this state since', 'Timeout'],
          rows: look.value.map(({ key, since, timeout, lastError }) => [
            key,
            h(Time, { millis: since }),
            timeout !== null && [
              h(Time, { millis: timeout }),
              timeout < Date.now() - 60_000 && [' ', h(Badge, { tone: 'bad' }, 'overdue')],
              lastError && h('small', null, lastError),
            ],
          ]),
        }),
  );
}

/** @param {{ states: StateRow[], query: Query }} props */
function Workflows({ states, query }) {
  if (states.length === 0) return h(Empty, { title: 'No instances' }, 'No workflow has an instance in this database.');
  const chosen =
    states.find(({ workflow, state }) => workflow === query.workflow && state === query.state) ??
    states.find(({ ended }) => !ended) ??
    states[0];
  /** @param {string} name */
  const card = (name) => {
    const own = states.filter(({ workflow }) => workflow === name);
    const running = own.reduce((total, row) => total + (row.ended ? 0 : row.instances), 0);
    return h(
      Card,
      { key: name, title: `${name}: ${count(running, 'instance')} under way` },
      h(Table, {
        heads: ['State', 'Instances', 'The oldest'],
        rows: own.map((row) => [
          [
            h(
              'a',
              { href: href('workflows', { workflow: name, state: row.state }), 'aria-current': row === chosen },
              row.state,
            ),
            row.ended && [' ', h(Badge, null, 'ended')],
          ],
          number(row.instances),
          h(Time, { millis: row.oldest }),
        ]),
      }),
    );
  };
  return h(
    'div',
    { class: 'columns' },
    h('div', null, [...new Set(states.map(({ workflow }) => workflow))].map(card)),
    h('div', null, chosen && h(OldestInstances, { state: chosen })),
  );
}

/** @param {ViewProps} props */
export function WorkflowsPage({ contract, query }) {
  /** @type {import('./api.js').Answer<Look<StateRow[]>>} */
  const { data } = useAnswer(contract.hasDatabase ? 'workflows' : null, pause);
  if (!contract.hasDatabase) return h(Empty, { title: 'There is no database' }, 'Start the console with --database.');
  return h(
    'article',
    null,
    h('h1', null, 'Workflows'),
    h('p', { class: 'lead' }, 'The instances in each state. The console changes none of them.'),
    data?.value ? h(Workflows, { states: data.value, query }) : h(Unseen, { look: data, what: 'The workflows' }),
  );
}
