-- amqp-contract's tables, version 2. Running this twice changes nothing. It blocks no reader or writer.

-- With room for a second version of each row on its page, taking a lease writes to no index.
ALTER TABLE amqp_outbox SET (fillfactor = 50);

-- Messages whose time has not come. A dispatcher moves each into amqp_outbox when it has.
CREATE TABLE IF NOT EXISTS amqp_outbox_scheduled (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    due_at timestamptz NOT NULL,
    message_id text NOT NULL,
    exchange text NOT NULL,
    -- The key as the route declares it, with any placeholders. Cancelling goes by this.
    route_key text NOT NULL,
    routing_key text NOT NULL,
    envelope text NOT NULL,
    body bytea NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 10000);

CREATE INDEX IF NOT EXISTS amqp_outbox_scheduled_due ON amqp_outbox_scheduled (due_at);
CREATE INDEX IF NOT EXISTS amqp_outbox_scheduled_message ON amqp_outbox_scheduled (message_id);

INSERT INTO amqp_schema_version (version) VALUES (2) ON CONFLICT DO NOTHING;
