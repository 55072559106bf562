// Small parts that several views share.
import { h } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { ago, moment, number } from './format.js';

/** Long enough to be seen, and to outlast a key that is pressed twice. */
const LEAST_BUSY_MILLIS = 500;

/** @param {{ tone?: string, children?: Children }} props */
export const Badge = ({ tone = '', children }) => h('span', { class: `badge ${tone}` }, children);

/** @param {{ tone?: string, children?: Children }} props */
export const Notice = ({ tone = '', children }) =>
  h('div', { class: `notice ${tone}`, role: tone === 'bad' ? 'alert' : 'status' }, children);

/** @param {{ title: string, children?: Children }} props */
export const Empty = ({ title, children }) =>
  h('div', { class: 'empty' }, h('h2', null, title), h('p', null, children));

export const Loading = () => h('div', { class: 'empty', role: 'status' }, h('p', null, 'Loading…'));

/** @param {{ title: string, children?: Children }} props */
export const Card = ({ title, children }) => h('section', { class: 'card' }, h('h2', null, title), children);

/** @param {{ rows: [string, Children][] }} props those with no value are left out */
export const Facts = ({ rows }) =>
  h(
    'dl',
    { class: 'facts' },
    rows.filter(([, value]) => value).map(([label, value]) => [h('dt', null, label), h('dd', null, value)]),
  );

/** @param {{ figures: Record<string, number> }} props */
export const Figures = ({ figures }) =>
  h(
    'div',
    { class: 'figures' },
    Object.entries(figures).map(([label, value]) =>
      h('div', null, h('strong', null, number(value)), h('small', null, label)),
    ),
  );

/** @param {{ heads: string[], rows: Children[][], look?: string }} props */
export const Table = ({ heads, rows, look }) =>
  h(
    'table',
    { class: look },
    h(
      'thead',
      null,
      h(
        'tr',
        null,
        heads.map((head) => h('th', null, head)),
      ),
    ),
    h(
      'tbody',
      null,
      rows.map((cells) =>
        h(
          'tr',
          null,
          cells.map((cell) => h('td', null, cell)),
        ),
      ),
    ),
  );

/** @param {{ millis: number }} props */
export const Time = ({ millis }) => h('time', { title: moment(millis) }, ago(millis));

/**
 * Stands in for something that the server has not seen: it is still looking, or says why it could not.
 * @param {{ look: Look<unknown> | undefined, what: string }} props
 */
export const Unseen = ({ look, what }) =>
  look?.problem ? h(Notice, { tone: 'bad' }, `${what} cannot be read. ${look.problem}`) : h(Loading, null);

/**
 * A button that does one thing at a time, and shows that it is at it. It is never disabled in the browser's sense,
 * which would take the keyboard's focus from it.
 * @param {{ onPress: () => unknown, look?: string, busy?: boolean, disabled?: boolean, children?: Children }} props
 */
export function ActionButton({ onPress, look, busy, disabled, children }) {
  const running = useRef(false);
  const [pressed, setPressed] = useState(false);
  const press = async () => {
    if (running.current || busy || disabled) return;
    const work = onPress();
    if (!(work instanceof Promise)) return;
    running.current = true;
    setPressed(true);
    await Promise.allSettled([work, new Promise((resolve) => setTimeout(resolve, LEAST_BUSY_MILLIS))]);
    running.current = false;
    setPressed(false);
  };
  const working = Boolean(pressed || busy);
  return h(
    'button',
    {
      type: 'button',
      class: look,
      'aria-disabled': Boolean(working || disabled),
      'aria-busy': working,
      onClick: press,
    },
    children,
  );
}

/**
 * The key "/" leads here.
 * @param {{ label: string, value: string, onSearch: (text: string) => void }} props
 */
export function SearchBox({ label, value, onSearch }) {
  const box = useRef(/** @type {HTMLInputElement | null} */ (null));
  const timer = useRef(0);
  useLayoutEffect(() => {
    if (box.current && !timer.current) box.current.value = value;
  }, [value]);
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    const focus = (event) => {
      if (event.key === '/' && !document.activeElement?.matches('input[type=search], textarea')) {
        event.preventDefault();
        box.current?.focus();
      }
    };
    addEventListener('keydown', focus);
    return () => {
      removeEventListener('keydown', focus);
      clearTimeout(timer.current);
    };
  }, []);
  const onInput = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      timer.current = 0;
      onSearch(box.current?.value ?? '');
    }, 200);
  };
  return h('input', { ref: box, type: 'search', 'aria-label': label, placeholder: label, maxLength: 500, onInput });
}

/** @param {{ values: number[] }} props */
export function Sparkline({ values }) {
  const top = Math.max(10, ...values);
  const step = 100 / Math.max(1, values.length - 1);
  const line = values.map((value, n) => `${(n * step).toFixed(1)},${(29 - (27 * value) / top).toFixed(1)}`).join(' ');
  return h(
    'svg',
    { class: 'sparkline', viewBox: '0 0 100 30', preserveAspectRatio: 'none', 'aria-hidden': true },
    values.length > 1 && [h('polygon', { points: `0,30 ${line} 100,30` }), h('polyline', { points: line })],
  );
}

/**
 * A question that has to be answered first. Cancel has the focus, so a stray Enter does nothing.
 * @param {{ title: string, verb: string, danger: boolean, onYes: () => void, onClose: () => void,
 *   children?: Children }} props
 */
export function Question({ title, verb, danger, onYes, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const agree = () => {
    if (!dialog.current?.open) return;
    close();
    onYes();
  };
  return h(
    'dialog',
    { ref: dialog, onClose, 'aria-labelledby': 'question' },
    h('h2', { id: 'question' }, title),
    h('p', null, children),
    h(
      'div',
      { class: 'buttons' },
      h('button', { type: 'button', onClick: close }, 'Cancel'),
      h('button', { type: 'button', class: danger ? 'danger solid' : 'solid', onClick: agree }, verb),
    ),
  );
}
