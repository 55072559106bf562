// A message's body and typed headers, checked by the server as they are typed.
import { h } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { describe, post } from './api.js';
import { Notice } from './widgets.js';

const LABELS = { JSON: 'Body', TEXT: 'Body, as text', BASE64: 'Body, as Base64' };

/** @param {{ issues: FieldIssue[] }} props */
export const IssueList = ({ issues }) =>
  h(
    'ul',
    { class: 'issues' },
    issues.map(({ path, message }) => h('li', null, path && h('code', null, path), ` ${message}`)),
  );

/**
 * With no `onSubmit`, it only checks.
 * @param {{ start: MessageDraft, form: BodyForm, checkPath: string, verb: string,
 *   onSubmit?: (draft: MessageDraft) => Promise<unknown>, children?: Children }} props
 */
export function Editor({ start, form, checkPath, verb, onSubmit, children }) {
  const [draft, setDraft] = useState(start);
  const [checked, setChecked] = useState(/** @type {{ draft: MessageDraft, check: DraftCheck } | null} */ (null));
  const [busy, setBusy] = useState(false);
  useEffect(() => {
    let current = true;
    const timer = setTimeout(async () => {
      /** @type {DraftCheck} */
      const check = await post(checkPath, draft).catch((failure) => ({
        issues: [],
        note: null,
        failure: describe(failure),
      }));
      if (current) setChecked({ draft, check });
    }, 150);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [draft, checkPath]);

  const check = checked?.check;
  const valid = check?.issues.length === 0 && !check.failure;
  /** @type {(name: keyof MessageDraft, label: string) => Children} */
  const field = (name, label) =>
    h(
      'label',
      null,
      h('span', null, label),
      h('textarea', {
        value: draft[name],
        rows: Math.min(26, Math.max(3, draft[name].split('\n').length)),
        spellcheck: false,
        autocapitalize: 'off',
        'aria-invalid': check?.issues.some(({ path }) => /^headers\b/.test(path) === (name === 'headers')),
        onInput: (/** @type {Event} */ event) =>
          setDraft({ ...draft, [name]: /** @type {HTMLTextAreaElement} */ (event.target).value }),
      }),
    );
  const submit = async () => {
    setBusy(true);
    await onSubmit?.(draft);
    setBusy(false);
  };
  return h(
    'div',
    { class: 'editor' },
    field('body', LABELS[form]),
    start.headers && field('headers', 'Headers'),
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
          'button',
          { type: 'button', class: 'solid', disabled: busy || !valid || checked?.draft !== draft, onClick: submit },
          verb,
        ),
      children,
    ),
  );
}
