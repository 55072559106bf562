// Replays and discards: their buttons, and their progress. They run on the server, so a reload finds them again.
import { h } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { withQuery } from './address.js';
import { describeChange, post, useAnswer } from './api.js';
import { count, number } from './format.js';
import { useKept } from './kept.js';
import { ActionButton, Question } from './widgets.js';

/** @param {{ tone: string, onDismiss: () => void, children?: Children }} props */
const Toast = ({ tone, onDismiss, children }) =>
  h(
    'div',
    { class: `toast ${tone}` },
    h('div', null, children),
    h('button', { type: 'button', class: 'plain', 'aria-label': 'Dismiss', onClick: onDismiss }, '×'),
  );

/** @param {{ action: ActionView, onDismiss: () => void }} props */
function ActionToast({ action, onDismiss }) {
  const tone = !action.ended ? '' : action.problems.length > 0 ? 'bad' : 'good';
  useEffect(() => {
    const timer = tone === 'good' ? setTimeout(onDismiss, 10_000) : undefined;
    return () => clearTimeout(timer);
  }, [tone]);
  return h(
    Toast,
    { tone, onDismiss },
    h(
      'strong',
      null,
      `${number(action.removed)} of ${count(action.letters, 'letter')} ${action.verb}${action.ended ? '' : ' so far'}`,
    ),
    !action.ended &&
      h('progress', {
        'aria-label': 'Progress',
        max: action.letters,
        ...(action.removed > 0 && { value: action.removed }),
      }),
    action.problems.map((problem) => h('p', null, problem)),
  );
}

export function useActions() {
  /** @type {import('./api.js').Answer<ActionView[]>} */
  const actions = useAnswer('actions', (last) => (last?.some((action) => !action.ended) ? 300 : 2000));
  // Whether each action that this tab started, or saw running, is still to be shown.
  const [shown, setShown] = useState(/** @type {Record<number, boolean>} */ ({}));
  const [refusal, setRefusal] = useState('');
  useEffect(() => {
    const running = actions.data?.filter((action) => !action.ended && !(action.id in shown)) ?? [];
    if (running.length > 0)
      setShown((last) => ({ ...Object.fromEntries(running.map(({ id }) => [id, true])), ...last }));
  }, [actions.data]);

  /** @type {ViewProps['act']} */
  const act = async (path, draft) => {
    try {
      /** @type {ActionView} */
      const started = await post(path, draft);
      setShown((last) => ({ ...last, [started.id]: true }));
      setRefusal('');
      actions.refresh();
      return started.id;
    } catch (failure) {
      setRefusal(describeChange(failure));
      return null;
    }
  };
  const progress = h(
    'div',
    { class: 'toasts', role: 'status' },
    refusal && h(Toast, { tone: 'bad', onDismiss: () => setRefusal('') }, refusal),
    actions.data
      ?.filter(({ id }) => shown[id])
      .map((action) =>
        h(ActionToast, {
          key: action.id,
          action,
          onDismiss: () => setShown((last) => ({ ...last, [action.id]: false })),
        }),
      ),
  );
  return { act, recent: actions.data ?? [], progress };
}

/**
 * One action at a time for a view, followed to its end even across a reload.
 * @param {string} name
 * @param {ViewProps} props
 * @param {() => void} [onDone] hears when one has removed all its letters
 * @returns {OwnAction}
 */
export function useOwnAction(name, { act, actions }, onDone) {
  /** @type {import('./kept.js').Kept<number>} */
  const [id, setId] = useKept(`action of ${name}`);
  const [starting, setStarting] = useState(false);
  const action = actions.find((each) => each.id === id);
  // The server lists only the latest actions, and this page hears of a new one a moment late.
  const ended = id !== null && (action?.ended ?? actions.some((each) => each.id > id));
  useEffect(() => {
    if (!ended) return;
    setId(null);
    if (action?.problems.length === 0) onDone?.();
  }, [ended]);
  return {
    running: starting || id !== null,
    start: async (path, draft) => {
      setStarting(true);
      setId(await act(path, draft));
      setStarting(false);
    },
  };
}

/**
 * A question keeps the letters that it was asked about, whatever the list does behind it.
 * @param {{ letters: Query, total: number, suffix: string, readOnly: boolean, action: OwnAction, stale?: boolean,
 *   children?: Children }} props
 */
export function LetterButtons({ letters, total, suffix, readOnly, action, stale, children }) {
  const [asked, setAsked] = useState(/** @type {{ verb: string, letters: Query, total: number } | null} */ (null));
  const [started, setStarted] = useState('Replay');
  /** @type {(verb: string, which: Query) => Promise<void>} */
  const start = (verb, which) => {
    setStarted(verb);
    return action.start(withQuery(`letters/${verb.toLowerCase()}`, which));
  };
  /** @type {(verb: string, look?: string) => Children} */
  const button = (verb, look) =>
    !readOnly &&
    h(
      ActionButton,
      {
        look,
        busy: action.running && started === verb,
        disabled: action.running || stale,
        onPress: () => (verb === 'Replay' && total === 1 ? start(verb, letters) : setAsked({ verb, letters, total })),
      },
      `${verb}${suffix}`,
    );
  const download = stale ? undefined : withQuery('api/letters/download', letters);
  return h(
    'div',
    { class: 'buttons' },
    children,
    button('Replay'),
    h('a', { class: 'button', href: download, download: '' }, 'Download'),
    button('Discard', 'danger'),
    asked &&
      h(
        Question,
        {
          title: `${asked.verb} ${count(asked.total, 'letter')}?`,
          verb: asked.verb,
          danger: asked.verb === 'Discard',
          onYes: () => void start(asked.verb, asked.letters),
          onClose: () => setAsked(null),
        },
        asked.verb === 'Discard' ? 'This deletes for good. ' : 'Each goes back to the queue on which it failed. ',
        'Letters that have arrived since are not touched.',
      ),
  );
}
