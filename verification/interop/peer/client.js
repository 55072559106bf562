import { randomUUID } from "node:crypto";
import { publishers, queues } from "./contract.js";
import { encode, ERROR_CODE, JSON_TYPE, send } from "./wire.js";

const REPLY_TO = "amq.rabbitmq.reply-to";

/** As in the library, headers are not checked on the way out. */
export function publish(channel, { publisher, payload, headers, compression }) {
  const { exchange, key, message } = publishers[publisher];
  const body = encode(message.payload.parse(payload), compression);
  return send(channel, exchange, key, body, { persistent: true, headers, contentEncoding: compression });
}

/** Resolves to { reply }, { code, message, data }, or { defect } for a code that the contract lacks. */
export async function call(channel, { queue, request }) {
  const rpc = queues[queue];
  const correlationId = randomUUID();
  let arrived;
  const arrival = new Promise((resolve) => (arrived = resolve));
  const { consumerTag } = await channel.consume(
    REPLY_TO,
    (reply) => reply.properties.correlationId === correlationId && arrived(reply),
    { noAck: true },
  );
  const properties = { persistent: true, contentType: JSON_TYPE, correlationId, replyTo: REPLY_TO };
  await send(channel, "", queue, encode(rpc.message.payload.parse(request)), properties);
  const reply = await arrival;
  await channel.cancel(consumerTag);

  const body = JSON.parse(reply.content.toString()); // never inflated
  const code = reply.properties.headers?.[ERROR_CODE];
  if (typeof code !== "string") return { reply: rpc.reply.parse(body) };
  if (!Object.hasOwn(rpc.errors, code)) return { defect: code };
  return { code, message: body.message, data: rpc.errors[code].parse(body.data) };
}
