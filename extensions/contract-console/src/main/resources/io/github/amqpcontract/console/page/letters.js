// The list of dead letters, with its groups and its times.
import { h } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { LetterButtons } from './actions.js';
import { href, replace, withQuery } from './address.js';
import { post, useAnswer } from './api.js';
import { ago, compact, count, moment, number } from './format.js';
import { Badge, Empty, Loading, Notice, SearchBox } from './widgets.js';

/** As many ids as fit in an address. */
const MAX_SELECTED = 500;

/** @param {ReadingView} queue */
const isDue = (queue) => !queue.wasRead && queue.unread > 0;

/** @param {{ groups: GroupRow[], filter: Query }} props */
function Groups({ groups, filter }) {
  const queues = [...new Set(groups.map(({ queue }) => queue))].sort();
  /** @type {(label: Children, change: Query, total: number | null, style?: string) => Children} */
  const link = (label, change, total, style) =>
    h(
      'a',
      {
        key: `${change.queue} ${change.group}`,
        class: style,
        href: href('letters', { ...filter, queue: undefined, group: undefined, ...change }),
        'aria-current': filter.group ? change.group === filter.group : !change.group && change.queue === filter.queue,
      },
      h('span', null, label),
      total !== null && h('small', null, compact(total)),
    );
  /** @param {GroupRow[]} rows */
  const sum = (rows) => rows.reduce((total, group) => total + group.count, 0);
  return h(
    'nav',
    { class: 'sidebar', 'aria-label': 'Groups' },
    link('All queues', {}, filter.queue ? null : sum(groups), 'top'),
    queues.flatMap((queue) => {
      const own = groups.filter((group) => group.queue === queue);
      return [
        link(queue, { queue }, sum(own), 'top'),
        ...own.map((group) =>
          link(
            [h('span', { class: 'clamp' }, group.reason), h('small', null, group.kind)],
            { queue: filter.queue, group: group.id },
            group.count,
            'under',
          ),
        ),
      ];
    }),
  );
}

/** @param {{ bars: TimeBar[], filter: Query }} props */
function Timeline({ bars, filter }) {
  const top = Math.max(...bars.map((bar) => bar.count));
  /** @param {TimeBar} bar */
  const column = (bar) => {
    const label = `${count(bar.count, 'letter')} from ${moment(bar.from)}`;
    const outside = bar.to <= Number(filter.from ?? 0) || bar.from >= Number(filter.to ?? Infinity);
    return bar.count === 0
      ? h('span', null)
      : h(
          'a',
          {
            href: href('letters', { ...filter, from: bar.from, to: bar.to }),
            title: label,
            'aria-label': label,
            class: outside ? 'outside' : '',
          },
          h('i', { style: { height: `${Math.max(5, (100 * bar.count) / top)}%` } }),
        );
  };
  return h(
    'figure',
    { class: 'timeline', 'aria-label': 'Letters over time' },
    h('div', null, bars.map(column)),
    h(
      'figcaption',
      null,
      [bars[0]?.from, bars.at(-1)?.to].map((time) => h('span', null, time && moment(time))),
    ),
  );
}

/** @param {{ queues: ReadingView[], readAgain: () => void }} props */
function ReadingNotices({ queues, readAgain }) {
  const unread = queues
    .filter((queue) => queue.wasRead && !queue.busy)
    .reduce((total, queue) => total + queue.unread, 0);
  const busy = queues.find((queue) => queue.busy && queue.total > 0) ?? queues.find((queue) => queue.busy);
  const again = h('button', { type: 'button', class: 'plain', onClick: readAgain }, 'Read again');
  return h(
    'div',
    null,
    h(
      'div',
      { class: 'reading', role: 'status' },
      busy
        ? [
            `Reading ${busy.name}: ${number(busy.done)} of ${number(busy.total)}`,
            h('progress', { 'aria-label': 'Reading', value: busy.done, max: busy.total || 1 }),
          ]
        : [unread > 0 ? h('strong', null, `${count(unread, 'new letter')} not read yet.`) : 'No new letters.', again],
    ),
    queues.map((queue) => [
      queue.problem &&
        !queue.busy &&
        h(
          Notice,
          { tone: 'bad' },
          `${queue.name} was not read to its end, so this list may be out of date. ${queue.problem}`,
        ),
      queue.unlisted > 0 &&
        h(
          Notice,
          { tone: 'warn' },
          `The console is full, so it does not list ${count(queue.unlisted, 'letter')} of ${queue.name}.`,
        ),
    ]),
  );
}

/** @param {{ rows: LetterRow[], filter: Query, selected: number[], select: (ids: number[]) => void }} props */
function LetterTable({ rows, filter, selected, select }) {
  /** @type {(label: string, ids: number[]) => Children} */
  const checkbox = (label, ids) => {
    const checked = ids.every((id) => selected.includes(id));
    const others = selected.filter((id) => !ids.includes(id));
    const disabled = !checked && others.length + ids.length > MAX_SELECTED;
    return h('input', {
      type: 'checkbox',
      'aria-label': label,
      checked,
      disabled,
      onChange: () => select(checked ? others : [...others, ...ids]),
    });
  };
  return h(
    'table',
    { class: 'letters' },
    h(
      'thead',
      null,
      h(
        'tr',
        null,
        h(
          'th',
          null,
          checkbox(
            'Select this page',
            rows.map(({ id }) => id),
          ),
        ),
        ['Reason', 'Queue', 'Failed'].map((label) => h('th', null, label)),
      ),
    ),
    h(
      'tbody',
      null,
      rows.map((row) =>
        h(
          'tr',
          { key: row.id },
          h('td', null, checkbox(`Select ${row.messageId ?? row.id}`, [row.id])),
          h(
            'td',
            null,
            h('a', { class: 'clamp', href: href('letter', { ...filter, id: row.id }) }, row.reason || 'No reason'),
            h('small', null, `${row.messageId ?? 'no id'} · ${row.routingKey}`),
          ),
          h('td', null, row.queue, h('small', null, row.kind)),
          h(
            'td',
            { class: 'quiet', title: row.failedAt === null ? '' : moment(row.failedAt) },
            row.failedAt === null ? 'unknown' : ago(row.failedAt),
          ),
        ),
      ),
    ),
  );
}

/** @param {{ page: LetterPage, filter: Query }} props */
function Pager({ page, filter }) {
  /** @type {(label: string, offset: number) => Children} */
  const link = (label, offset) =>
    offset >= 0 &&
    offset < page.total &&
    h('a', { class: 'button', href: href('letters', { ...filter, offset: offset || undefined }) }, label);
  return h(
    'div',
    { class: 'toolbar' },
    h(
      'span',
      { class: 'quiet' },
      `${number(page.offset + 1)} to ${number(page.offset + page.rows.length)} of ${number(page.total)}`,
    ),
    h('div', { class: 'buttons' }, link('Newer', page.offset - page.size), link('Older', page.offset + page.size)),
  );
}

/** @param {ViewProps} props */
export function LetterList({ contract, state, query, act }) {
  const filter = { q: query.q, queue: query.queue, group: query.group, from: query.from, to: query.to };
  const path = withQuery('letters', { ...filter, offset: query.offset });
  /** @type {import('./api.js').Answer<LettersView>} */
  const answer = useAnswer(path, (last) => (last?.queues.some((queue) => queue.busy || isDue(queue)) ? 400 : 1000));
  const [selected, select] = useState(/** @type {number[]} */ ([]));
  useEffect(() => select([]), [withQuery('', filter)]);
  // If the console is gone, the frame says so.
  const read = (again = false) =>
    void post(withQuery('letters/read', { again: String(again) })).then(answer.refresh, () => {});
  const due =
    answer.data?.queues
      .filter(isDue)
      .map(({ name }) => name)
      .join() ?? '';
  useEffect(() => (due ? read() : undefined), [due]);
  if (!answer.data) return answer.error ? h(Notice, { tone: 'bad' }, answer.error) : h(Loading, null);

  const { page, queues, upTo } = answer.data;
  const loading = state?.broker.connecting !== false || queues.some((queue) => queue.busy || isDue(queue));
  const filtered = Object.values(filter).some(Boolean);
  const buttons =
    selected.length > 0
      ? { letters: { ids: selected.join() }, total: selected.length, suffix: ` ${selected.length}` }
      : { letters: { ...filter, upTo }, total: page.total, suffix: ' all' };
  const nothing = filtered
    ? h(Empty, { title: 'No letter matches' }, h('a', { href: href('letters') }, 'Show all letters'))
    : state?.broker.problem || queues.some((queue) => queue.problem || queue.unread > 0)
      ? h(Empty, { title: 'No letters to show yet' }, 'The queues have not been read in full.')
      : h(
          Empty,
          { title: 'No dead letters' },
          queues.length > 0 ? 'Every dead-letter queue is empty.' : 'The contract has no dead-letter queue.',
        );
  return h(
    'div',
    { class: 'with-sidebar' },
    h(Groups, { groups: page.groups, filter }),
    h(
      'article',
      null,
      h(
        'div',
        { class: 'toolbar' },
        h('h1', null, 'Dead letters'),
        h(SearchBox, {
          label: 'Search id, reason, key, header, body',
          value: query.q ?? '',
          onSearch: (q) => replace('letters', { ...filter, q }),
        }),
      ),
      h(ReadingNotices, { queues, readAgain: () => read(true) }),
      answer.error && answer.path !== path && h(Notice, { tone: 'bad' }, answer.error),
      page.bars.length > 0 && h(Timeline, { bars: page.bars, filter }),
      page.total === 0
        ? loading
          ? h(Loading, null)
          : nothing
        : h(
            'section',
            // Until the answer for this filter is here, the count is another filter's, and nothing may act on it.
            { class: 'card', inert: answer.path !== path },
            h(
              'div',
              { class: 'toolbar' },
              h(
                'div',
                { class: 'heading' },
                h('h2', null, count(page.total, 'letter')),
                selected.length > 0 && h(Badge, { tone: 'accent' }, `${selected.length} selected`),
                filter.from &&
                  h('a', { href: href('letters', { ...filter, from: undefined, to: undefined }) }, 'Show all times'),
              ),
              h(LetterButtons, { ...buttons, readOnly: contract.readOnly, act, onStarted: () => select([]) }),
            ),
            h(LetterTable, { rows: page.rows, filter, selected, select }),
            page.total > page.size && h(Pager, { page, filter }),
          ),
    ),
  );
}
