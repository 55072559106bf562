/** Describes, checks and sends the contract's messages. */
@NullMarked
package io.github.amqpcontract.console.message;

import org.jspecify.annotations.NullMarked;
