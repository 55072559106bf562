-- amqp-contract's tables, version 4, for MySQL and MariaDB. Running this twice changes nothing.
-- The file for PostgreSQL says what the columns mean.

CREATE TABLE IF NOT EXISTS amqp_workflow (
    workflow varbinary(765) NOT NULL,
    instance_key varbinary(765) NOT NULL,
    state varbinary(765) NOT NULL DEFAULT '',
    state_version integer NOT NULL DEFAULT 1,
    body longblob,
    ended boolean NOT NULL DEFAULT FALSE,
    revision bigint NOT NULL DEFAULT 0,
    entered_at datetime(6) NOT NULL DEFAULT (UTC_TIMESTAMP(6)),
    due_at datetime(6),
    caused_by varbinary(765) NOT NULL DEFAULT '',
    failures integer NOT NULL DEFAULT 0,
    last_error varbinary(3072) NOT NULL DEFAULT '',
    PRIMARY KEY (workflow, instance_key),
    INDEX amqp_workflow_due (ended, workflow, due_at),
    INDEX amqp_workflow_state (ended, workflow, state, entered_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

INSERT INTO amqp_schema_version (version) VALUES (4) ON DUPLICATE KEY UPDATE version = version;
