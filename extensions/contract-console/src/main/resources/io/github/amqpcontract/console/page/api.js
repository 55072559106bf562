// Requests to the console's server. Paths are relative, so each carries the link's token.
import { useEffect, useState } from 'preact/hooks';

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<unknown>}
 */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error('The console does not answer. If it was restarted, open its new link.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * @template T
 * @param {string} path
 * @param {MessageDraft} [draft]
 */
export const post = (path, draft) =>
  /** @type {Promise<T>} */ (
    request(path, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(draft) })
  );

/** @param {unknown} failure */
export const describe = (failure) => (failure instanceof Error ? failure.message : String(failure));

/**
 * @template T
 * @typedef {{ data?: T, path?: string, error?: string, refresh: () => void }} Answer
 */

/**
 * Gets a path, and again after each pause while the tab is visible. The last answer stays until the next one comes, so
 * the result says which path it belongs to.
 * @template T
 * @param {string} path
 * @param {(data: T | undefined) => number} [pause] in milliseconds; without it, the path is asked for once
 * @returns {Answer<T>}
 */
export function useAnswer(path, pause) {
  const [answer, setAnswer] = useState(/** @type {Omit<Answer<T>, 'refresh'>} */ ({}));
  const [round, setRound] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    /** @type {T | undefined} */
    let data;
    const ask = async () => {
      if (stop.signal.aborted) return;
      try {
        if (!document.hidden || data === undefined) {
          data = /** @type {T} */ (await request(path, { signal: stop.signal }));
          if (!stop.signal.aborted) setAnswer({ data, path });
        }
      } catch (failure) {
        if (!stop.signal.aborted) setAnswer((last) => ({ ...last, error: describe(failure) }));
      }
      if (pause) setTimeout(ask, pause(data));
    };
    void ask();
    return () => stop.abort();
  }, [path, round]);
  return { ...answer, refresh: () => setRound((last) => last + 1) };
}
