-- amqp-contract's tables, version 4. Running this twice changes nothing. It blocks no reader or writer.

-- One row for each instance of a workflow.
CREATE TABLE IF NOT EXISTS amqp_workflow (
    workflow text COLLATE "C" NOT NULL,
    instance_key text COLLATE "C" NOT NULL,
    -- The simple name of the state's class, the version of its schema, and its JSON.
    state text COLLATE "C" NOT NULL DEFAULT '',
    state_version integer NOT NULL DEFAULT 1,
    body bytea,
    ended boolean NOT NULL DEFAULT false,
    -- Rises with each change of the row.
    revision bigint NOT NULL DEFAULT 0,
    entered_at timestamptz NOT NULL DEFAULT CURRENT_TIMESTAMP,
    -- When its timeout fires or, once it has ended, when it is deleted.
    due_at timestamptz,
    -- The id of the message that set the timeout.
    caused_by text NOT NULL DEFAULT '',
    -- How often the timeout has failed, and why it last did.
    failures integer NOT NULL DEFAULT 0,
    last_error text NOT NULL DEFAULT '',
    PRIMARY KEY (workflow, instance_key)
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000);

-- Neither begins with the workflow, or a plan made for an empty table might search it for one instance.
CREATE INDEX IF NOT EXISTS amqp_workflow_due ON amqp_workflow (ended, workflow, due_at);
CREATE INDEX IF NOT EXISTS amqp_workflow_state ON amqp_workflow (ended, workflow, state, entered_at);

INSERT INTO amqp_schema_version (version) VALUES (4) ON CONFLICT DO NOTHING;
