import { bindings, exchanges, queues } from "./contract.js";

export function baseDelay(retry, retriesSoFar) {
  return Math.floor(Math.min(retry.initialDelayMs * retry.multiplier ** retriesSoFar, retry.maxDelayMs));
}

export function waitQueue(name, base) {
  return `${name}-wait-${base}ms`;
}

function argumentsOf({ type, deadLetter, maxPriority, retry, arguments: own }, limitsRequeues) {
  const requeues = type === "quorum" && retry?.mode === "immediate-requeue";
  return {
    ...(limitsRequeues && requeues && { "x-delivery-limit": retry.maxRetries + 1 }),
    ...own,
    "x-queue-type": type,
    ...(deadLetter && { "x-dead-letter-exchange": deadLetter.exchange }),
    ...(deadLetter?.key && { "x-dead-letter-routing-key": deadLetter.key }),
    ...(maxPriority && { "x-max-priority": maxPriority }),
  };
}

/** Declares the whole contract, all of it durable, and tells what that was. `limitsRequeues` is as from 3.0.0-beta.8. */
export async function declare(channel, { limitsRequeues }) {
  const declared = {};
  for (const [name, queue] of Object.entries(queues)) {
    declared[name] = argumentsOf(queue, limitsRequeues);
    for (let k = 0; queue.retry?.mode === "ttl-backoff" && k < queue.retry.maxRetries; k++) {
      const base = baseDelay(queue.retry, k);
      declared[waitQueue(name, base)] = {
        "x-queue-type": queue.type,
        "x-dead-letter-exchange": "",
        "x-dead-letter-routing-key": name,
        "x-message-ttl": queue.retry.jitter ? Math.ceil(1.5 * base) : base,
      };
    }
  }
  for (const [name, type] of Object.entries(exchanges)) {
    await channel.assertExchange(name, type, { durable: true });
  }
  for (const [name, args] of Object.entries(declared)) {
    await channel.assertQueue(name, { durable: true, arguments: args });
  }
  for (const { from, queue, exchange, key } of bindings) {
    await (queue ? channel.bindQueue(queue, from, key) : channel.bindExchange(exchange, from, key));
  }
  return { exchanges, queues: declared, bindings };
}
