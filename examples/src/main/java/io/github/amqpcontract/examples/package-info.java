/** An order service, in small runnable pieces. */
@NullMarked
package io.github.amqpcontract.examples;

import org.jspecify.annotations.NullMarked;
