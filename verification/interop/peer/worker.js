import { queues } from "./contract.js";
import { baseDelay, waitQueue } from "./topology.js";
import { decode, encode, ERROR_CODE, JSON_TYPE, send } from "./wire.js";

/**
 * Gives each valid message on a queue to the handler, which returns {}, { retry }, { reply } or { code, message, data }.
 * With `limit`, it stops consuming before it settles that delivery, so that another worker gets what comes next.
 */
export async function consume(channel, name, handler, limit = Infinity) {
  const queue = queues[name];
  let taken = 0;
  await channel.prefetch(10);
  await channel.consume(name, async (delivery) => {
    if (!delivery) return;
    if (++taken === limit) await channel.cancel(delivery.fields.consumerTag);
    let message;
    try {
      message = {
        payload: queue.message.payload.parse(decode(delivery)),
        headers: queue.message.headers?.parse(delivery.properties.headers ?? {}),
      };
    } catch (invalid) {
      console.error(`Dead-lettering a message on ${name}: ${invalid.message}`);
      return channel.nack(delivery, false, false);
    }
    const outcome = handler(message, delivery);
    if (outcome.retry) return retry(channel, name, delivery, outcome.retry);
    if (queue.reply) await answer(channel, queue, delivery.properties, outcome);
    channel.ack(delivery);
  });
}

function answer(channel, rpc, { replyTo, correlationId }, { reply, code, message, data }) {
  const body = code ? { message, data: rpc.errors[code].parse(data) } : rpc.reply.parse(reply);
  const headers = code ? { [ERROR_CODE]: code } : {};
  return send(channel, "", replyTo, encode(body), { correlationId, contentType: JSON_TYPE, headers });
}

async function retry(channel, name, delivery, reason) {
  const { type, retry: policy } = queues[name];
  const before = delivery.properties.headers ?? {};
  const brokerCounts = policy?.mode === "immediate-requeue" && type === "quorum";
  const soFar = before[brokerCounts ? "x-delivery-count" : "x-retry-count"] ?? 0;
  if (!policy || soFar >= policy.maxRetries) return channel.nack(delivery, false, false);
  if (brokerCounts) return channel.nack(delivery, false, true);

  const copy = {
    ...delivery.properties,
    headers: {
      "x-first-failure-timestamp": Date.now(),
      "x-original-routing-key": delivery.fields.routingKey,
      ...before,
      "x-retry-count": soFar + 1,
      "x-last-error": reason,
    },
  };
  let target = name;
  if (policy.mode === "ttl-backoff") {
    const base = baseDelay(policy, soFar);
    target = waitQueue(name, base);
    copy.expiration = String(Math.floor(Math.min(base * (policy.jitter ? 0.5 + Math.random() : 1), policy.maxDelayMs)));
  }
  await send(channel, "", target, delivery.content, copy);
  channel.ack(delivery);
}
