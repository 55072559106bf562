// Every view has an address: #/VIEW?NAME=VALUE.
import { useEffect, useState } from 'preact/hooks';

/**
 * @param {string} path
 * @param {Query} [query] empty values are left out
 */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}

/**
 * @param {string} view
 * @param {Query} [query]
 */
export const href = (view, query) => withQuery(`#/${view}`, query);

/**
 * Changes the address with no step in the history, as typing should.
 * @param {string} view
 * @param {Query} query
 */
export function replace(view, query) {
  history.replaceState(null, '', href(view, query));
  dispatchEvent(new HashChangeEvent('hashchange'));
}

export function useAddress() {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  const [view, ...query] = hash.replace(/^#\/?/, '').split('?');
  return { view: view || 'map', query: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}
