import { deflateSync, gunzipSync, gzipSync, inflateSync } from "node:zlib";

export const ERROR_CODE = "x-amqp-contract-error-code";
export const JSON_TYPE = "application/json";

const codings = new Map([
  ["gzip", { pack: gzipSync, unpack: gunzipSync }],
  ["deflate", { pack: deflateSync, unpack: inflateSync }],
]);

function coding(name) {
  const known = codings.get(name.toLowerCase());
  if (!known) throw new Error(`unknown content encoding ${name}`);
  return known;
}

export function encode(value, compression) {
  const json = Buffer.from(JSON.stringify(value));
  return compression ? coding(compression).pack(json) : json;
}

export function decode({ content, properties: { contentEncoding } }) {
  const json = contentEncoding ? coding(contentEncoding).unpack(content, { maxOutputLength: 64 << 20 }) : content;
  return JSON.parse(json.toString());
}

/** Resolves at the broker's confirm. Nothing is mandatory. */
export function send(channel, exchange, key, body, properties) {
  return new Promise((resolve, reject) =>
    channel.publish(exchange, key, body, properties, (error) => (error ? reject(error) : resolve())),
  );
}
