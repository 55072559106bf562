-- amqp-contract's tables, version 2, for MySQL and MariaDB. Running this twice changes nothing.
-- The file for PostgreSQL says what the columns mean.

CREATE TABLE IF NOT EXISTS amqp_outbox_scheduled (
    id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
    due_at datetime(6) NOT NULL,
    message_id varbinary(765) NOT NULL,
    exchange varbinary(765) NOT NULL,
    route_key blob NOT NULL,
    routing_key varbinary(765) NOT NULL,
    envelope longblob NOT NULL,
    body longblob NOT NULL,
    INDEX amqp_outbox_scheduled_due (due_at),
    INDEX amqp_outbox_scheduled_message (message_id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

INSERT INTO amqp_schema_version (version) VALUES (2) ON DUPLICATE KEY UPDATE version = version;
