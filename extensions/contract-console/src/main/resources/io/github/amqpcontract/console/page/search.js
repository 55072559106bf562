// Finds parts of the contract by a name or a key.

/**
 * Whether a key, such as order.eu.placed, is one that a template or a pattern stands for.
 * @param {string[]} key
 * @param {string[]} pattern
 * @returns {boolean}
 */
function fits(key, pattern) {
  // The numbers of the key's words that the pattern's words so far can account for.
  let taken = [0];
  for (const word of pattern) {
    const any = word === '*' || word.startsWith('{');
    taken =
      word === '#'
        ? [...key.keys(), key.length].filter((n) => taken.some((least) => n >= least))
        : taken.filter((n) => n < key.length && (any || key[n] === word)).map((n) => n + 1);
  }
  return taken.includes(key.length);
}

/**
 * @param {string | undefined} search
 * @param {string[]} names
 * @param {string[]} keys
 */
export function matches(search, names, keys) {
  const wanted = (search ?? '').trim().toLowerCase();
  return (
    [...names, ...keys].some((text) => text.toLowerCase().includes(wanted)) ||
    // Without a dot, every name would be a key that "#" takes.
    (wanted.includes('.') && keys.some((key) => key !== '#' && fits(wanted.split('.'), key.toLowerCase().split('.'))))
  );
}
