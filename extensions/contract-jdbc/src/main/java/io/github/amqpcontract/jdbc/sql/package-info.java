/** Connections, transactions and what differs between the databases. */
@NullMarked
package io.github.amqpcontract.jdbc.sql;

import org.jspecify.annotations.NullMarked;
