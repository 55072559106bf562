-- amqp-contract's tables, version 2. Running this twice changes nothing.
-- The file for PostgreSQL says what the columns mean.

CREATE TABLE IF NOT EXISTS amqp_outbox_scheduled (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    due_at timestamp with time zone NOT NULL,
    message_id varchar_casesensitive NOT NULL,
    exchange varchar_casesensitive NOT NULL,
    route_key varchar_casesensitive NOT NULL,
    routing_key varchar NOT NULL,
    envelope varchar NOT NULL,
    body varbinary NOT NULL
);

CREATE INDEX IF NOT EXISTS amqp_outbox_scheduled_due ON amqp_outbox_scheduled (due_at);
CREATE INDEX IF NOT EXISTS amqp_outbox_scheduled_message ON amqp_outbox_scheduled (message_id);

MERGE INTO amqp_schema_version KEY (version) VALUES (2);
