-- amqp-contract's tables, version 1, for MySQL and MariaDB. Running this twice changes nothing.
-- The file for PostgreSQL says what the columns mean.
-- Text is UTF-8 in binary columns. So case, accents and trailing spaces count, and no character set can change it.
-- Times are in UTC.

CREATE TABLE IF NOT EXISTS amqp_schema_version (version integer PRIMARY KEY);

CREATE TABLE IF NOT EXISTS amqp_outbox (
    id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
    ordering_key varbinary(765) NOT NULL,
    message_id varbinary(765) NOT NULL,
    exchange varbinary(765) NOT NULL,
    routing_key varbinary(765) NOT NULL,
    envelope longblob NOT NULL,
    body longblob NOT NULL,
    -- InnoDB would read a whole body to find its length.
    stored_bytes bigint AS (OCTET_LENGTH(body) + OCTET_LENGTH(envelope)) STORED,
    created_at datetime(6) NOT NULL DEFAULT (UTC_TIMESTAMP(6)),
    status varbinary(16) NOT NULL DEFAULT 'pending',
    due_at datetime(6) DEFAULT '1970-01-01 00:00:00',
    holder bigint,
    failures integer NOT NULL DEFAULT 0,
    refusals integer NOT NULL DEFAULT 0,
    last_error varbinary(3072),
    sent_at datetime(6),
    INDEX amqp_outbox_status (status, ordering_key, id),
    INDEX amqp_outbox_sent (status, sent_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS amqp_outbox_key (
    ordering_key varbinary(765) NOT NULL PRIMARY KEY
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS amqp_inbox (
    -- A longer name is stored as \# and its SHA-256.
    source varbinary(2048) NOT NULL,
    message_id varbinary(765) NOT NULL,
    handled boolean NOT NULL DEFAULT FALSE,
    expires_at datetime(6) NOT NULL,
    PRIMARY KEY (source, message_id),
    INDEX amqp_inbox_expiry (expires_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS amqp_stream_offset (
    reader varbinary(765) NOT NULL,
    stream varbinary(765) NOT NULL,
    finished bigint NOT NULL DEFAULT -1,
    handling bigint,
    PRIMARY KEY (reader, stream)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

INSERT INTO amqp_schema_version (version) VALUES (1) ON DUPLICATE KEY UPDATE version = version;
