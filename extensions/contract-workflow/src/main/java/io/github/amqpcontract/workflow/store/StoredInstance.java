package io.github.amqpcontract.workflow.store;

import io.github.amqpcontract.Encoded;

/**
 * An instance's row.
 *
 * @param content its state, as its schema wrote it
 * @param causedBy the id of the message that set its timeout
 * @param failures how often that timeout has failed
 */
public record StoredInstance(
        String state, Encoded content, boolean ended, long revision, String causedBy, int failures) {}
