-- amqp-contract's tables, version 4. Running this twice changes nothing.
-- The file for PostgreSQL says what the columns mean.

CREATE TABLE IF NOT EXISTS amqp_workflow (
    workflow varchar_casesensitive NOT NULL,
    instance_key varchar_casesensitive NOT NULL,
    state varchar_casesensitive DEFAULT '' NOT NULL,
    state_version integer DEFAULT 1 NOT NULL,
    body varbinary,
    ended boolean DEFAULT FALSE NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    entered_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    due_at timestamp with time zone,
    caused_by varchar DEFAULT '' NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    last_error varchar DEFAULT '' NOT NULL,
    PRIMARY KEY (workflow, instance_key)
);

CREATE INDEX IF NOT EXISTS amqp_workflow_due ON amqp_workflow (ended, workflow, due_at);
CREATE INDEX IF NOT EXISTS amqp_workflow_state ON amqp_workflow (ended, workflow, state, entered_at);

MERGE INTO amqp_schema_version KEY (version) VALUES (4);
