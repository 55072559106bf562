/** An outbox, an inbox and stream offsets, in PostgreSQL or H2. */
@NullMarked
package io.github.amqpcontract.jdbc;

import org.jspecify.annotations.NullMarked;
