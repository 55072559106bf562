// Requests to the console's server. Paths are relative, so each carries the link's token.
import { useEffect, useState } from 'preact/hooks';

export const RETRY_MILLIS = 1000;

/** A network that has gone silent reports nothing, so every request has an end. */
const TIMEOUT_MILLIS = 30_000;

/** What a proxy answers while it cannot reach the console. */
const GATEWAY_FAILURES = [502, 503, 504];

/** No answer came, so asking again may work. */
export class Unanswered extends Error {
  constructor() {
    super('The console does not answer. If it was restarted, open its new link.');
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<unknown>}
 */
async function request(path, options) {
  const signal = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MILLIS), ...(options.signal ? [options.signal] : [])]);
  const response = await fetch(`api/${path}`, { ...options, signal }).catch(() => undefined);
  const text = await response?.text().catch(() => undefined);
  if (!response || text === undefined || GATEWAY_FAILURES.includes(response.status)) throw new Unanswered();
  if (!response.ok) throw new Error(text);
  return JSON.parse(text);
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

/** @param {unknown} failure of a request that changes something, which is never repeated by itself */
export const describeChange = (failure) =>
  failure instanceof Unanswered
    ? 'The console did not answer, so this may or may not have been done. Look before you try again.'
    : describe(failure);

/**
 * @template T
 * @typedef {{ data?: T, path?: string, error?: string, refresh: () => void }} Answer
 */

/**
 * Gets a path, and again after each pause while the tab is visible. The last answer stays until the next one comes, so
 * the result says which path it belongs to.
 * @template T
 * @param {string | null} path null asks for nothing
 * @param {(data: T | undefined) => number} [pause] in milliseconds; without it, the path is asked for until it answers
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
      if (path === null || stop.signal.aborted) return;
      try {
        if (!document.hidden || data === undefined) {
          data = /** @type {T} */ (await request(path, { signal: stop.signal }));
          if (!stop.signal.aborted) setAnswer({ data, path });
        }
      } catch (failure) {
        if (!stop.signal.aborted) setAnswer((last) => ({ ...last, error: describe(failure) }));
        if (!pause && failure instanceof Unanswered) setTimeout(ask, RETRY_MILLIS);
      }
      if (pause) setTimeout(ask, pause(data));
    };
    void ask();
    return () => stop.abort();
  }, [path, round]);
  return { ...answer, refresh: () => setRound((last) => last + 1) };
}
