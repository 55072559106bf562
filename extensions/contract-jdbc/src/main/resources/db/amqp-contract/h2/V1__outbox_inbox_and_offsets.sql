-- amqp-contract's tables, version 1. Running this twice changes nothing.
-- The file for PostgreSQL says what the columns mean.

CREATE TABLE IF NOT EXISTS amqp_schema_version (version integer PRIMARY KEY);

CREATE TABLE IF NOT EXISTS amqp_outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ordering_key varchar_casesensitive NOT NULL,
    message_id varchar NOT NULL,
    exchange varchar NOT NULL,
    routing_key varchar NOT NULL,
    envelope varchar NOT NULL,
    body varbinary NOT NULL,
    created_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    status varchar DEFAULT 'pending' NOT NULL,
    due_at timestamp with time zone DEFAULT TIMESTAMP WITH TIME ZONE '1970-01-01 00:00:00+00',
    holder bigint,
    failures integer DEFAULT 0 NOT NULL,
    refusals integer DEFAULT 0 NOT NULL,
    last_error varchar,
    sent_at timestamp with time zone
);

CREATE INDEX IF NOT EXISTS amqp_outbox_status ON amqp_outbox (status, ordering_key, id);
CREATE INDEX IF NOT EXISTS amqp_outbox_sent ON amqp_outbox (status, sent_at);

CREATE TABLE IF NOT EXISTS amqp_outbox_key (ordering_key varchar_casesensitive PRIMARY KEY);

CREATE TABLE IF NOT EXISTS amqp_inbox (
    source varchar_casesensitive NOT NULL,
    message_id varchar_casesensitive NOT NULL,
    handled boolean DEFAULT FALSE NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    PRIMARY KEY (source, message_id)
);

CREATE INDEX IF NOT EXISTS amqp_inbox_expiry ON amqp_inbox (expires_at);

CREATE TABLE IF NOT EXISTS amqp_stream_offset (
    reader varchar_casesensitive NOT NULL,
    stream varchar_casesensitive NOT NULL,
    finished bigint DEFAULT -1 NOT NULL,
    handling bigint,
    PRIMARY KEY (reader, stream)
);

MERGE INTO amqp_schema_version KEY (version) VALUES (1);
