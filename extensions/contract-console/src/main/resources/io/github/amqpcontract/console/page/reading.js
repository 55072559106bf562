// How the list of dead letters stands to the queues themselves, which change without it.
import { h } from 'preact';
import { count, number } from './format.js';
import { ActionButton, Notice } from './widgets.js';

/** @param {ReadingView} queue */
export const isDue = (queue) => !queue.wasRead && queue.unread > 0;

/**
 * Whether the list is, as far as anyone can tell, all that the queue holds.
 * @param {ReadingView} queue
 */
export const isCurrent = (queue) => queue.counted && !queue.problem && queue.unread === 0 && queue.left === 0;

/** @param {ReadingView[]} queues */
const names = (queues) =>
  queues.length > 3 ? count(queues.length, 'dead-letter queue') : queues.map(({ name }) => name).join(', ');

/**
 * @param {ReadingView[]} queues
 * @returns {Children}
 */
function changes(queues) {
  const unread = queues.reduce((total, queue) => total + (queue.wasRead ? queue.unread : 0), 0);
  const left = queues.reduce((total, queue) => total + queue.left, 0);
  const uncounted = queues.filter(({ counted }) => !counted);
  const warnings = [
    unread > 0 && `${count(unread, 'new letter')} not read yet.`,
    left > 0 && `${count(left, 'letter')} left since the last reading, so this list is out of date.`,
    uncounted.length > 0 && `It is not known what ${names(uncounted)} ${uncounted.length > 1 ? 'hold' : 'holds'} now.`,
  ].filter(Boolean);
  if (warnings.length > 0) return h('strong', null, warnings.join(' '));
  const times = queues.flatMap(({ readAt }) => readAt ?? []);
  return (
    times.length > 0 &&
    `As read at ${new Date(Math.min(...times)).toLocaleTimeString()}. The counts are the same now, but they cannot show one letter taking another's place.`
  );
}

/** @param {{ queues: ReadingView[], read: (query: Query) => Promise<unknown> }} props */
export function ReadingNotices({ queues, read }) {
  const busy = queues.find((queue) => queue.busy && queue.total > 0) ?? queues.find((queue) => queue.busy);
  /** @param {ReadingView} queue */
  const stopped = (queue) =>
    queue.needsConsent
      ? h(
          Notice,
          { tone: 'warn' },
          h('p', null, `${queue.name} was not read. ${queue.problem}`),
          h(ActionButton, { onPress: () => read({ anyway: queue.name }) }, 'Read it anyway'),
        )
      : h(
          Notice,
          { tone: 'bad' },
          `${queue.name} was not read to its end, so this list may be out of date. ${queue.problem}`,
        );
  return h(
    'div',
    null,
    h(
      'div',
      { class: 'reading' },
      h(
        'span',
        { role: 'status' },
        busy ? `Reading ${busy.name}: ${number(busy.done)} of ${number(busy.total)}` : changes(queues),
      ),
      busy && h('progress', { 'aria-label': 'Reading', value: busy.done, max: busy.total || 1 }),
      h(ActionButton, { look: 'plain', disabled: Boolean(busy), onPress: () => read({ again: 'true' }) }, 'Read again'),
    ),
    queues.map((queue) => [
      queue.problem && !queue.busy && stopped(queue),
      queue.unlisted > 0 &&
        h(
          Notice,
          { tone: 'warn' },
          `The console is full, so it does not list ${count(queue.unlisted, 'letter')} of ${queue.name}.`,
        ),
    ]),
  );
}
