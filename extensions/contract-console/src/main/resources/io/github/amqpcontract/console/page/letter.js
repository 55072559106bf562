// One dead letter: why it failed, what it holds, and how to mend it.
import { h } from 'preact';
import { useState } from 'preact/hooks';
import { LetterButtons } from './actions.js';
import { href, withQuery } from './address.js';
import { useAnswer } from './api.js';
import { Editor, IssueList } from './editor.js';
import { ago, count, moment } from './format.js';
import { Badge, Card, Empty, Facts, Loading, Notice } from './widgets.js';

const KINDS = new Map([
  ['rejected', 'A handler rejected it.'],
  ['exhausted', 'It failed until its retries were used up.'],
  ['defect', 'Its handler threw, or returned a defect.'],
  ['invalid', 'It broke the contract, so no handler saw it.'],
  ['unmatched', 'Nothing on its queue takes messages with its key.'],
]);

/**
 * A map's key is written as [key] in an issue and as .key in an outline, and a field may be spelled in several ways.
 * @param {string} path
 */
const steps = (path) =>
  path
    .toLowerCase()
    .replace(/[_-]/g, '')
    .split(/[.[\]]/)
    .filter(Boolean);

/**
 * The line that holds an issue's field or, if the field is missing, the nearest one around it.
 * @param {OutlineLine[]} lines
 * @param {FieldIssue[]} issues
 */
function marksByLine(lines, issues) {
  const lineOf = new Map(lines.flatMap(({ path }, n) => (path === null ? [] : [[steps(path).join('.'), n]])));
  /** @type {Map<number, string[]>} */
  const marks = new Map();
  for (const issue of issues.filter(({ path }) => !path.startsWith('headers.'))) {
    const own = steps(issue.path);
    let length = own.length;
    while (length > 0 && !lineOf.has(own.slice(0, length).join('.'))) length--;
    const line = lineOf.get(own.slice(0, length).join('.')) ?? 0;
    marks.set(line, [
      ...(marks.get(line) ?? []),
      length === own.length ? issue.message : `${issue.path} ${issue.message}`,
    ]);
  }
  return marks;
}

/** @param {{ view: LetterView }} props */
function Body({ view }) {
  const marks = marksByLine(view.lines, view.issues);
  return [
    h(
      'div',
      { class: 'code' },
      view.lines.map(({ text }, n) =>
        h(
          'div',
          { class: marks.has(n) ? 'broken' : '' },
          text,
          marks.get(n)?.map((mark) => h('em', null, mark)),
        ),
      ),
    ),
    h(
      'p',
      { class: 'quiet' },
      count(view.bytes, 'byte'),
      view.base64 && ', shown as Base64',
      view.cut && '. Only its start is shown: download it for the rest',
    ),
  ];
}

/**
 * @param {string | number | null | undefined} millis
 * @returns {Children}
 */
const time = (millis) =>
  millis && Number.isFinite(Number(millis)) && [moment(Number(millis)), h('small', null, ago(Number(millis)))];

/** @param {{ view: LetterView }} props */
function Story({ view }) {
  const { letter } = view;
  /** @param {string} wanted */
  const header = (wanted) => view.headers.find(({ name }) => name === wanted)?.value;
  /** @type {[string, Children][]} */
  const story = [
    [
      'Message',
      view.message ? h('a', { href: href('messages', { id: view.message }) }, view.message) : 'Not in the contract',
    ],
    ['Id', letter.messageId],
    ['Failed on', letter.queue && h('a', { href: href('map', { q: letter.queue }) }, letter.queue)],
    ['Kept in', letter.deadLetterQueue],
    ['Exchange', letter.exchange],
    ['Key', letter.routingKey && h('code', null, letter.routingKey)],
    ['Attempts', String(letter.attempts)],
    ['First failure', time(header('x-first-failure-timestamp'))],
    ['Given up', time(letter.failedAt)],
    ['Edited', time(header('x-amqp-contract-edited'))],
  ];
  const broken = view.issues.filter(({ path }) => path.startsWith('headers.'));
  /** @type {[string, Children][]} */
  const headers = view.headers.map(({ name, value }) => [
    name,
    h('span', { class: broken.some(({ path }) => path === `headers.${name}`) ? 'broken' : '' }, value),
  ]);
  return h(
    'div',
    null,
    h(Card, { title: 'Story' }, h(Facts, { rows: story })),
    h(
      Card,
      { title: 'Headers and properties' },
      h('div', { class: 'raw' }, h(Facts, { rows: [...headers, ...Object.entries(letter.properties)] })),
    ),
  );
}

/** @param {ViewProps & { view: LetterView, back: string }} props */
function Letter({ contract, query, act, view, back }) {
  const [editing, setEditing] = useState(false);
  const { id } = query;
  const leave = () => location.assign(back);
  /** @param {MessageDraft} draft */
  const replayEdited = async (draft) => (await act(withQuery('letter/edit', { id }), draft)) && leave();
  const editButton =
    view.draft &&
    !contract.readOnly &&
    h('button', { type: 'button', class: 'solid', onClick: () => setEditing(true) }, 'Edit and replay');
  return h(
    'article',
    null,
    h(
      'div',
      { class: 'toolbar' },
      h('a', { href: back }, '← Dead letters'),
      !editing &&
        h(
          LetterButtons,
          { letters: { ids: id }, total: 1, suffix: '', readOnly: contract.readOnly, act, onStarted: leave },
          editButton,
        ),
    ),
    h('h1', { class: 'reason' }, view.letter.reason),
    h('p', { class: 'lead' }, h(Badge, { tone: 'warn' }, view.letter.kind), ` ${KINDS.get(view.letter.kind) ?? ''}`),
    h(
      'div',
      { class: 'columns' },
      h(
        'div',
        null,
        editing && view.draft
          ? h(
              Card,
              { title: 'Edit' },
              h(
                Editor,
                {
                  start: view.draft,
                  form: view.form,
                  checkPath: withQuery('letter/check', { id }),
                  verb: 'Replay the edit',
                  onSubmit: replayEdited,
                },
                h('button', { type: 'button', onClick: () => setEditing(false) }, 'Cancel'),
              ),
            )
          : h(
              Card,
              { title: 'Body' },
              view.issues.length > 0 &&
                h(
                  Notice,
                  { tone: 'warn' },
                  h('div', null, h('strong', null, 'It breaks the contract.'), h(IssueList, view)),
                ),
              h(Body, { view }),
            ),
      ),
      h(Story, { view }),
    ),
  );
}

/** @param {ViewProps} props */
export function OneLetter(props) {
  const { id, ...filter } = props.query;
  const path = withQuery('letter', { id });
  /** @type {import('./api.js').Answer<LetterView>} */
  const answer = useAnswer(path);
  const back = href('letters', filter);
  if (answer.error) return h(Empty, { title: answer.error }, h('a', { href: back }, 'Back to the dead letters'));
  return answer.data && answer.path === path
    ? h(Letter, { ...props, key: id, view: answer.data, back })
    : h(Loading, null);
}
