/** {@link io.github.amqpcontract.migrate.Migration} switches a broker to the queues that replace others. */
@NullMarked
package io.github.amqpcontract.migrate;

import org.jspecify.annotations.NullMarked;
