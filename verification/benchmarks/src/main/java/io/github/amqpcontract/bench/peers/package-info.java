/** The same work, written once with each library. */
@NullMarked
package io.github.amqpcontract.bench.peers;

import org.jspecify.annotations.NullMarked;
