// What someone has typed, ticked or started. It outlives Back and a reload, and goes with the tab.
import { useState } from 'preact/hooks';

/** Also held here, for when the browser's storage is full or switched off. @type {Map<string, unknown>} */
const values = new Map();

/** Letters' ids begin again with each start of the console, and so does the token in the path. @param {string} name */
const keyOf = (name) => `${location.pathname} ${name}`;

/**
 * @template T
 * @param {string} name
 * @returns {T | null}
 */
export function kept(name) {
  if (!values.has(name)) {
    try {
      values.set(name, JSON.parse(sessionStorage.getItem(keyOf(name)) ?? 'null'));
    } catch {
      values.set(name, null);
    }
  }
  return /** @type {T | null} */ (values.get(name));
}

/**
 * @param {string} name
 * @param {unknown} value null forgets it
 */
export function keep(name, value) {
  values.set(name, value);
  try {
    sessionStorage.removeItem(keyOf(name));
    if (value !== null) sessionStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // It then lasts until the next reload.
  }
}

/**
 * @template T
 * @typedef {[T | null, (value: T | null) => void]} Kept
 */

/**
 * @template T
 * @param {string} name
 * @returns {Kept<T>}
 */
export function useKept(name) {
  const [, setRound] = useState(0);
  return [
    kept(name),
    (value) => {
      keep(name, value);
      setRound((last) => last + 1);
    },
  ];
}
