// Replays and discards: their buttons, and their progress. They run on the server, so a reload finds them again.
import { h } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { withQuery } from './address.js';
import { describe, post, useAnswer } from './api.js';
import { count, number } from './format.js';
import { Question } from './widgets.js';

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
      return true;
    } catch (failure) {
      setRefusal(describe(failure));
      return false;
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
  return { act, progress };
}

/**
 * A question keeps the letters that it was asked about, whatever the list does behind it.
 * @param {{ letters: Query, total: number, suffix: string, readOnly: boolean, act: ViewProps['act'],
 *   onStarted: () => void, children?: Children }} props
 */
export function LetterButtons({ letters, total, suffix, readOnly, act, onStarted, children }) {
  const [asked, setAsked] = useState(/** @type {{ verb: string, letters: Query, total: number } | null} */ (null));
  /** @type {(verb: string, which: Query) => Promise<void>} */
  const start = async (verb, which) => {
    if (await act(withQuery(`letters/${verb.toLowerCase()}`, which))) onStarted();
  };
  const replay = () => (total === 1 ? void start('Replay', letters) : setAsked({ verb: 'Replay', letters, total }));
  const discard = () => setAsked({ verb: 'Discard', letters, total });
  return h(
    'div',
    { class: 'buttons' },
    children,
    !readOnly && h('button', { type: 'button', onClick: replay }, `Replay${suffix}`),
    h('a', { class: 'button', href: withQuery('api/letters/download', letters), download: '' }, 'Download'),
    !readOnly && h('button', { type: 'button', class: 'danger', onClick: discard }, `Discard${suffix}`),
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
