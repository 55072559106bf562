-- amqp-contract's tables, version 3, for MySQL and MariaDB. Running this twice changes nothing.
-- The file for PostgreSQL says what the columns mean.

-- MySQL has no ADD COLUMN IF NOT EXISTS.
SET @amqp_upgrade = IF(
    EXISTS (
        SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'amqp_outbox_scheduled' AND column_name = 'ordering_key'),
    'DO 0',
    'ALTER TABLE amqp_outbox_scheduled ADD COLUMN ordering_key varbinary(765) NOT NULL DEFAULT ''''');
PREPARE amqp_upgrade FROM @amqp_upgrade;
EXECUTE amqp_upgrade;
DEALLOCATE PREPARE amqp_upgrade;

INSERT INTO amqp_schema_version (version) VALUES (3) ON DUPLICATE KEY UPDATE version = version;
