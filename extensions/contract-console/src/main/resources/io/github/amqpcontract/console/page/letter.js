// One dead letter: why it failed, what it holds, and how to mend it.
import { h } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { LetterButtons, useOwnAction } from './actions.js';
import { href, withQuery } from './address.js';
import { useAnswer } from './api.js';
import { Editor, IssueList, MarkedText } from './editor.js';
import { ago, count, moment } from './format.js';
import { keep, useKept } from './kept.js';
import { ActionButton, Badge, Card, Empty, Facts, Loading, Notice } from './widgets.js';

const KINDS = new Map([
  ['rejected', 'A handler rejected it.'],
  ['exhausted', 'It failed until its retries were used up.'],
  ['defect', 'Its handler threw, or returned a defect.'],
  ['invalid', 'It broke the contract, so no handler saw it.'],
  ['crashed', 'Its worker kept dying while it ran.'],
  ['unmatched', 'Nothing on its queue takes messages with its key.'],
]);

/** @param {{ view: LetterView }} props */
function Body({ view }) {
  return [
    h(MarkedText, { text: view.body, issues: view.issues.filter(({ part }) => part === 'body'), explained: true }),
    h(
      'p',
      { class: 'quiet' },
      count(view.bytes, 'byte'),
      view.base64 && ', shown as Base64',
      view.cut && '. Only its start is shown: download it for the rest',
      view.masked && '. Its sensitive values are masked. To see or edit them, start the console with --reveal',
    ),
  ];
}

/** @param {{ letter: LetterStory }} props */
const Cause = ({ letter }) =>
  h(
    Card,
    { title: 'Root cause' },
    h('p', null, letter.rootCause),
    letter.frames.length > 0 && h('pre', { class: 'code' }, letter.frames.map((frame) => `at ${frame}`).join('\n')),
  );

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
    ['Version', view.version],
    ['Id', letter.messageId],
    ['Caused by', letter.causedBy && h('a', { href: href('letters', { q: letter.causedBy }) }, letter.causedBy)],
    ['Failed on', letter.queue && h('a', { href: href('map', { q: letter.queue }) }, letter.queue)],
    ['Service', letter.service],
    ['Host', letter.host],
    ['Kept in', letter.deadLetterQueue],
    ['Exchange', letter.exchange],
    ['Key', letter.routingKey && h('code', null, letter.routingKey)],
    ['Attempts', letter.attempts === null ? 'Not recorded' : String(letter.attempts)],
    ['First failure', time(header('x-first-failure-timestamp'))],
    ['Given up', time(letter.failedAt)],
    ['Edited', time(header('x-amqp-contract-edited'))],
  ];
  const broken = view.issues.filter(({ path }) => path.startsWith('headers.'));
  /** @type {[string, Children][]} */
  const headers = view.headers.map(({ name, value, base64 }) => [
    name,
    h(
      'span',
      { class: broken.some(({ path }) => path === `headers.${name}`) ? 'broken' : '' },
      value,
      base64 && h('small', null, 'bytes, shown as Base64'),
    ),
  ]);
  return h(
    'div',
    null,
    h(Card, { title: 'Story' }, h(Facts, { rows: story })),
    h(
      Card,
      { title: 'Headers and properties' },
      h('div', { class: 'raw' }, h(Facts, { rows: [...headers, ...Object.entries(view.properties)] })),
    ),
  );
}

/** @param {ViewProps & { view: LetterView, back: string }} props */
function Letter({ view, back, ...props }) {
  const { contract, query } = props;
  const { id } = query;
  const draftName = `draft of letter ${id}`;
  /** @type {import('./kept.js').Kept<boolean>} */
  const [editing, setEditing] = useKept(`editing letter ${id}`);
  // The page stays until the letter has gone, so that a replay that fails costs no typing.
  const action = useOwnAction(`letter ${id}`, props, () => {
    keep(draftName, null);
    setEditing(null);
    location.replace(back);
  });
  const toolbar = useRef(/** @type {HTMLDivElement | null} */ (null));
  const wasEditing = useRef(editing);
  useLayoutEffect(() => {
    if (wasEditing.current && !editing) toolbar.current?.querySelector('button')?.focus();
    wasEditing.current = editing;
  }, [editing]);
  const editButton =
    view.draft &&
    !contract.readOnly &&
    h(ActionButton, { look: 'solid', disabled: action.running, onPress: () => setEditing(true) }, 'Edit and replay');
  return h(
    'article',
    null,
    h(
      'div',
      { class: 'toolbar', ref: toolbar },
      h('a', { href: back }, '← Dead letters'),
      !editing &&
        h(
          LetterButtons,
          { letters: { ids: id }, total: 1, suffix: '', readOnly: contract.readOnly, action },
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
        (view.letter.rootCause || view.letter.frames.length > 0) && h(Cause, view),
        editing && view.draft
          ? h(
              Card,
              { title: 'Edit' },
              h(
                Editor,
                {
                  name: draftName,
                  busy: action.running,
                  focused: true,
                  start: view.draft,
                  form: view.form,
                  checkPath: withQuery('letter/check', { id }),
                  verb: 'Replay the edit',
                  onSubmit: (draft) => action.start(withQuery('letter/edit', { id }), draft),
                },
                h(ActionButton, { disabled: action.running, onPress: () => setEditing(null) }, 'Cancel'),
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
  if (answer.error && answer.path !== path)
    return h(Empty, { title: answer.error }, h('a', { href: back }, 'Back to the dead letters'));
  return answer.data && answer.path === path
    ? h(Letter, { ...props, key: id, view: answer.data, back })
    : h(Loading, null);
}
