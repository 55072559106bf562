// A message's body, typed headers and properties, checked by the server as they are typed.
import { h } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { describe, post, RETRY_MILLIS, Unanswered } from './api.js';
import { useKept } from './kept.js';
import { ActionButton, Notice } from './widgets.js';

const LABELS = { JSON: 'Body', TEXT: 'Body, as text', BASE64: 'Body, as Base64' };

/** @param {{ issues: FieldIssue[] }} props */
export const IssueList = ({ issues }) =>
  h(
    'ul',
    { class: 'issues' },
    issues.map(({ path, message }) => h('li', null, path && h('code', null, path), ` ${message}`)),
  );

/**
 * A text in which each line with an issue is marked, and followed by the issue's words if `explained`.
 * @param {{ text: string, issues: FieldIssue[], explained?: boolean }} props
 */
export function MarkedText({ text, issues, explained }) {
  const lines = text.split('\n');
  const marked = [...new Set(issues.map(({ line }) => line))].filter((n) => n > 0 && n <= lines.length);
  /** @type {Children[]} */
  const blocks = [];
  let done = 0;
  /** @param {number} end */
  const plainUpTo = (end) => end > done && blocks.push(h('div', null, `${lines.slice(done, end).join('\n')}\n`));
  for (const n of marked.sort((a, b) => a - b)) {
    plainUpTo(n - 1);
    const words = issues
      .filter(({ line }) => explained && line === n)
      .map(({ path, message, onItsLine }) => h('em', null, onItsLine ? message : `${path} ${message}`));
    blocks.push(h('div', { class: 'broken' }, lines[n - 1], words, '\n'));
    done = n;
  }
  plainUpTo(lines.length);
  return h('div', { class: 'code', 'aria-hidden': !explained }, blocks);
}

/**
 * The server's verdict on a draft, and the draft that it is about.
 * @param {string} path
 * @param {MessageDraft} draft
 */
function useCheck(path, draft) {
  const [checked, setChecked] = useState(/** @type {{ draft: MessageDraft, check: DraftCheck } | null} */ (null));
  useEffect(() => {
    let current = true;
    const ask = async () => {
      /** @type {DraftCheck} */
      const check = await post(path, draft).catch((failure) => {
        if (current && failure instanceof Unanswered) timer = setTimeout(ask, RETRY_MILLIS);
        return { issues: [], note: null, failure: describe(failure), reply: null };
      });
      if (current) setChecked({ draft, check });
    };
    let timer = setTimeout(ask, 150);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [draft, path]);
  return checked;
}

/**
 * With no `onSubmit`, it only checks. What is typed is kept under `name`.
 * @param {{ name: string, start: MessageDraft, form: BodyForm, checkPath: string, verb: string, busy?: boolean,
 *   focused?: boolean, onSubmit?: (draft: MessageDraft) => Promise<unknown>, children?: Children }} props
 */
export function Editor({ name, start, form, checkPath, verb, busy, focused, onSubmit, children }) {
  /** @type {import('./kept.js').Kept<MessageDraft>} */
  const [typed, setTyped] = useKept(name);
  const draft = typed ?? start;
  const checked = useCheck(checkPath, draft);
  const root = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    if (focused) root.current?.querySelector('textarea')?.focus({ preventScroll: true });
  }, []);

  const check = checked?.check;
  const valid = check?.issues.length === 0 && !check.failure;
  /** @type {(part: keyof MessageDraft, label: string) => Children} */
  const field = (part, label) => {
    const issues = check?.issues.filter((issue) => issue.part === part) ?? [];
    return [
      h('label', { for: `draft-${part}` }, label),
      h(
        'div',
        { class: `typing ${issues.length > 0 ? 'invalid' : ''}` },
        h(
          'div',
          null,
          // It lies under the text area, and gives it its height.
          h(MarkedText, { text: draft[part], issues }),
          h('textarea', {
            id: `draft-${part}`,
            value: draft[part],
            readOnly: busy,
            spellcheck: false,
            autocapitalize: 'off',
            'aria-invalid': issues.length > 0,
            onInput: (/** @type {Event} */ event) =>
              setTyped({ ...draft, [part]: /** @type {HTMLTextAreaElement} */ (event.target).value }),
          }),
        ),
      ),
    ];
  };
  return h(
    'div',
    { class: 'editor', ref: root },
    field('body', LABELS[form]),
    start.headers && field('headers', 'Headers'),
    start.properties &&
      h('details', null, h('summary', null, 'Content type and encoding'), field('properties', 'Properties')),
    h(
      Notice,
      { tone: !check ? '' : valid ? 'good' : 'warn' },
      !check
        ? 'Checking…'
        : valid
          ? `It fits the contract. ${check.note ?? ''}`
          : (check.failure ?? h(IssueList, check)),
    ),
    h(
      'div',
      { class: 'buttons' },
      onSubmit &&
        h(
          ActionButton,
          { look: 'solid', busy, disabled: !valid || checked?.draft !== draft, onPress: () => onSubmit(draft) },
          verb,
        ),
      typed && !busy && h('button', { type: 'button', onClick: () => setTyped(null) }, 'Undo my changes'),
      children,
    ),
  );
}
