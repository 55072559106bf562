/** The outbox and the workflows, read from a service's database. */
@NullMarked
package io.github.amqpcontract.console.database;

import org.jspecify.annotations.NullMarked;
