-- amqp-contract's tables, version 1. Running this twice changes nothing.
-- In keys, ids and routes, a backslash is stored as \\ and a NUL character as \0.

CREATE TABLE IF NOT EXISTS amqp_schema_version (version integer PRIMARY KEY);

CREATE TABLE IF NOT EXISTS amqp_outbox (
    -- A cache above 1 would hand out a key's ids out of order.
    id bigint GENERATED ALWAYS AS IDENTITY (CACHE 1) PRIMARY KEY,
    -- Empty for a message that need not keep an order.
    ordering_key text COLLATE "C" NOT NULL,
    message_id text NOT NULL,
    exchange text NOT NULL,
    routing_key text NOT NULL,
    -- The other properties and the headers, as JSON that names its format.
    envelope text NOT NULL,
    body bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- pending, parked or sent
    status text NOT NULL DEFAULT 'pending',
    -- When a dispatcher may take it: the end of its back-off or lease. Null unless it is pending.
    due_at timestamptz DEFAULT '1970-01-01 00:00:00+00',
    -- The dispatcher that holds its lease.
    holder bigint,
    -- All failed tries, and those among them that were the message's own fault.
    failures integer NOT NULL DEFAULT 0,
    refusals integer NOT NULL DEFAULT 0,
    last_error text,
    sent_at timestamptz
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 10000);

CREATE INDEX IF NOT EXISTS amqp_outbox_pending ON amqp_outbox (ordering_key, id) WHERE status = 'pending';
CREATE INDEX IF NOT EXISTS amqp_outbox_parked ON amqp_outbox (ordering_key, id) WHERE status = 'parked';
CREATE INDEX IF NOT EXISTS amqp_outbox_sent ON amqp_outbox (sent_at) WHERE status = 'sent';

-- Rows here are only ever locked: the transactions that add to one key take turns.
CREATE TABLE IF NOT EXISTS amqp_outbox_key (ordering_key text COLLATE "C" PRIMARY KEY);

CREATE TABLE IF NOT EXISTS amqp_inbox (
    source text COLLATE "C" NOT NULL,
    message_id text COLLATE "C" NOT NULL,
    -- False while its handler runs.
    handled boolean NOT NULL DEFAULT false,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (source, message_id)
);

CREATE INDEX IF NOT EXISTS amqp_inbox_expiry ON amqp_inbox (expires_at);

CREATE TABLE IF NOT EXISTS amqp_stream_offset (
    reader text NOT NULL,
    stream text NOT NULL,
    -- The last finished offset; -1 before the first.
    finished bigint NOT NULL DEFAULT -1,
    -- The offset whose handler is running.
    handling bigint,
    PRIMARY KEY (reader, stream)
);

INSERT INTO amqp_schema_version (version) VALUES (1) ON CONFLICT DO NOTHING;
