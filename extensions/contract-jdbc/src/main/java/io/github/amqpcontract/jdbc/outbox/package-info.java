/** The outbox's table, and the dispatcher that drains it. */
@NullMarked
package io.github.amqpcontract.jdbc.outbox;

import org.jspecify.annotations.NullMarked;
