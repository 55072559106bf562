/** A bookshop with a few kinds of failure, for the web console to show. */
@NullMarked
package io.github.amqpcontract.examples.console;

import org.jspecify.annotations.NullMarked;
