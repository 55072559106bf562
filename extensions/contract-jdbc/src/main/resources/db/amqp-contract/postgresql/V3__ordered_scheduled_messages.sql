-- amqp-contract's tables, version 3. Running this twice changes nothing. It locks only the table of scheduled messages.

-- The key whose order the message joins when it is due. Empty if it has none.
ALTER TABLE amqp_outbox_scheduled ADD COLUMN IF NOT EXISTS ordering_key text COLLATE "C" NOT NULL DEFAULT '';

-- Messages for one time leave in the order in which they came.
DROP INDEX amqp_outbox_scheduled_due;
CREATE INDEX amqp_outbox_scheduled_due ON amqp_outbox_scheduled (due_at, id);

INSERT INTO amqp_schema_version (version) VALUES (3) ON CONFLICT DO NOTHING;
