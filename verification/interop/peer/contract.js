// The contract as a TypeScript team would have it. Shared.java is its Java twin; neither is made from the other.
import { z } from "zod";

const order = {
  payload: z.object({
    orderId: z.string().min(1),
    total: z.number().positive(),
    placedAt: z.iso.datetime(),
    items: z.array(z.string()),
    note: z.string().optional(),
  }),
  headers: z.object({
    "x-tenant": z.string(),
    "x-version": z.number().int(),
    "x-urgent": z.boolean().optional(),
  }),
};
const job = { payload: z.object({ name: z.string() }) };

const failed = { exchange: "failed" };
const requeue = { mode: "immediate-requeue", maxRetries: 3 };
const backoff = { mode: "ttl-backoff", maxRetries: 3, initialDelayMs: 15, multiplier: 1.5, maxDelayMs: 31 };

export const exchanges = {
  orders: "topic",
  "billing.dlx": "fanout",
  finance: "topic",
  jobs: "direct",
  failed: "topic",
};

export const queues = {
  billing: { type: "quorum", deadLetter: { exchange: "billing.dlx" }, message: order },
  "billing.dlq": { type: "quorum" },
  "quorum-backoff": { type: "quorum", deadLetter: failed, retry: { ...backoff, jitter: true }, message: job },
  "classic-backoff": { type: "classic", deadLetter: failed, retry: { ...backoff, jitter: false }, message: job },
  "quorum-requeue": { type: "quorum", deadLetter: failed, retry: requeue, message: job },
  "classic-requeue": { type: "classic", deadLetter: { ...failed, key: "given-up" }, retry: requeue, message: job },
  "failed-jobs": { type: "classic", arguments: { "x-max-length": 100000 } },
  quotes: {
    type: "classic",
    maxPriority: 5,
    deadLetter: failed,
    message: { payload: z.object({ sku: z.string().min(1) }) },
    reply: z.object({ cents: z.number().int() }),
    errors: {
      UNKNOWN_SKU: z.object({ sku: z.string() }),
      "quote/sold-out": z.object({ weeks: z.number() }),
      ONLY_IN_TYPESCRIPT: z.object({}),
    },
  },
};

export const bindings = [
  { from: "orders", exchange: "finance", key: "order.*.placed" },
  { from: "finance", queue: "billing", key: "order.*.placed" },
  { from: "billing.dlx", queue: "billing.dlq", key: "" },
  { from: "jobs", queue: "quorum-backoff", key: "job.quorum-backoff" },
  { from: "jobs", queue: "classic-backoff", key: "job.classic-backoff" },
  { from: "jobs", queue: "quorum-requeue", key: "job.quorum-requeue" },
  { from: "jobs", queue: "classic-requeue", key: "job.classic-requeue" },
  { from: "failed", queue: "failed-jobs", key: "#" },
];

export const publishers = {
  placed: { exchange: "orders", key: "order.eu.placed", message: order },
  ...Object.fromEntries(
    bindings.filter(({ from }) => from === "jobs").map(({ queue, key }) => [queue, { exchange: "jobs", key, message: job }]),
  ),
};
