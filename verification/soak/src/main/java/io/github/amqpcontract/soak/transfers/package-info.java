/** The outbox scenario: money moves between accounts through the outbox, the broker and the inbox. */
@NullMarked
package io.github.amqpcontract.soak.transfers;

import org.jspecify.annotations.NullMarked;
