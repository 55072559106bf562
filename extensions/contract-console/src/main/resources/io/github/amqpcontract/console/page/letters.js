// The list of dead letters, with its groups and its times.
import { h } from 'preact';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { LetterButtons, useOwnAction } from './actions.js';
import { href, replace, withQuery } from './address.js';
import { post, useAnswer } from './api.js';
import { ago, compact, count, moment, number } from './format.js';
import { keep, kept, useKept } from './kept.js';
import { isCurrent, isDue, ReadingNotices } from './reading.js';
import { Badge, Empty, Loading, Notice, SearchBox } from './widgets.js';

/** As many ids as fit in an address. */
const MAX_SELECTED = 500;

/** @param {{ queues: QueueRow[], filter: Query }} props */
function Groups({ queues, filter }) {
  /** @type {(label: Children, change: Query, total: number, style?: string) => Children} */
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
      h('small', null, compact(total)),
    );
  return h(
    'nav',
    { class: 'sidebar', 'aria-label': 'Groups' },
    link(
      'All queues',
      {},
      queues.reduce((total, queue) => total + queue.count, 0),
      'top',
    ),
    queues.flatMap(({ queue, count: total, groups, inOtherGroups }) => [
      link(queue, { queue }, total, 'top'),
      ...groups.map((group) =>
        link(
          [h('span', { class: 'clamp' }, group.reason), h('small', null, group.kind)],
          { queue, group: group.id },
          group.count,
          'under',
        ),
      ),
      inOtherGroups > 0 &&
        h('small', { key: `${queue} others`, class: 'under' }, `and ${number(inOtherGroups)} for other reasons`),
    ]),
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
            h(
              'a',
              {
                id: `letter-${row.id}`,
                class: 'clamp',
                href: href('letter', { ...filter, id: row.id }),
                onClick: () => keep('place', { list: href('letters', filter), id: row.id, top: scrollY }),
              },
              row.reason || 'No reason',
            ),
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

/**
 * The ticked letters that are still in their queues. They are kept for one filter, through all its pages.
 * @param {Query} filter
 * @returns {[number[], (ids: number[]) => void]}
 */
function useTicks(filter) {
  const list = withQuery('', filter);
  /** @type {import('./kept.js').Kept<{ list: string, ids: number[] }>} */
  const [ticks, setTicks] = useKept('ticks');
  const ids = ticks?.list === list ? ticks.ids : [];
  /** @type {import('./api.js').Answer<number[]>} */
  const gone = useAnswer(ids.length > 0 ? withQuery('letters/gone', { ids: ids.join() }) : null, () => 500);
  return [ids.filter((id) => !gone.data?.includes(id)), (ticked) => setTicks({ list, ids: ticked })];
}

/**
 * Returns to the row from which a letter was opened.
 * @param {string | false} list its address, once its rows are there
 */
function usePlace(list) {
  useLayoutEffect(() => {
    /** @type {{ list: string, id: number, top: number } | null} */
    const place = kept('place');
    if (!list || !place) return;
    keep('place', null);
    if (place.list === list) {
      scrollTo(0, place.top);
      document.getElementById(`letter-${place.id}`)?.focus();
    }
  }, [list]);
}

/** @param {ViewProps} props */
export function LetterList(props) {
  const { contract, state, down, query } = props;
  const filter = { q: query.q, queue: query.queue, group: query.group, from: query.from, to: query.to };
  const place = { ...filter, offset: query.offset };
  const path = withQuery('letters', place);
  /** @type {import('./api.js').Answer<LettersView>} */
  const answer = useAnswer(path, (last) => (last?.queues.some((queue) => queue.busy || isDue(queue)) ? 400 : 1000));
  const [selected, select] = useTicks(filter);
  const action = useOwnAction('the list', props);
  usePlace(answer.path === path && href('letters', place));
  // If the console is gone, the frame says so.
  /** @param {Query} which */
  const read = (which) => post(withQuery('letters/read', which)).then(answer.refresh, () => {});
  const due = answer.data?.queues.some(isDue);
  useEffect(() => void (due && read({})), [due && answer.data]);
  if (!answer.data) return answer.error ? h(Notice, { tone: 'bad' }, answer.error) : h(Loading, null);

  const { page, queues, upTo } = answer.data;
  const loading = state?.broker.connecting !== false || queues.some((queue) => queue.busy || isDue(queue));
  const stale = answer.path !== path;
  const filtered = Object.values(filter).some(Boolean);
  const buttons =
    selected.length > 0
      ? { letters: { ids: selected.join() }, total: selected.length, suffix: ` ${selected.length}` }
      : { letters: { ...filter, upTo }, total: page.total, suffix: ' all' };
  const nothing = filtered
    ? h(Empty, { title: 'No letter matches' }, h('a', { href: href('letters') }, 'Show all letters'))
    : down || !queues.every(isCurrent)
      ? h(Empty, { title: 'No letters to show yet' }, 'The queues have not been read in full.')
      : h(
          Empty,
          { title: 'No dead letters' },
          queues.length > 0 ? 'Every dead-letter queue is empty.' : 'The contract has no dead-letter queue.',
        );
  return h(
    'div',
    { class: 'with-sidebar' },
    h(Groups, { queues: page.queues, filter }),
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
      h(ReadingNotices, { queues, read }),
      answer.error && answer.path !== path && h(Notice, { tone: 'bad' }, answer.error),
      page.bars.length > 0 && h(Timeline, { bars: page.bars, filter }),
      page.total === 0
        ? loading
          ? h(Loading, null)
          : nothing
        : h(
            'section',
            { class: 'card' },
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
              // Until the answer for this filter is here, the count is another filter's, and nothing may act on it.
              h(LetterButtons, { ...buttons, readOnly: contract.readOnly, action, stale }),
            ),
            h(LetterTable, { rows: page.rows, filter: place, selected, select: stale ? () => {} : select }),
            page.total > page.size && h(Pager, { page, filter }),
          ),
    ),
  );
}
