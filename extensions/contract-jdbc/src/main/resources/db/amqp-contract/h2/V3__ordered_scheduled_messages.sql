-- amqp-contract's tables, version 3. Running this twice changes nothing.
-- The file for PostgreSQL says what the columns mean.

ALTER TABLE amqp_outbox_scheduled ADD COLUMN IF NOT EXISTS ordering_key varchar_casesensitive DEFAULT '' NOT NULL;

MERGE INTO amqp_schema_version KEY (version) VALUES (3);
