// Numbers and times in words.

const short = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat('en', { style: 'short' });

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
];

/** @param {number} value */
export const number = (value) => value.toLocaleString('en');

/** @param {number} value */
export const compact = (value) => (value < 10_000 ? number(value) : short.format(value));

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** @param {number} millis */
export const moment = (millis) =>
  new Date(millis).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** @param {number} millis */
export function ago(millis) {
  const age = Date.now() - millis;
  const unit = UNITS.find(([, length]) => Math.abs(age) >= length);
  return unit ? relative.format(-Math.trunc(age / unit[1]), unit[0]) : age < -5000 ? 'in under a minute' : 'just now';
}
