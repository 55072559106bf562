/** {@code --migrate}: queues are replaced under traffic, release by release. */
@NullMarked
package io.github.amqpcontract.soak.migration;

import org.jspecify.annotations.NullMarked;
