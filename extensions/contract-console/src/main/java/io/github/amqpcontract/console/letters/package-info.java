/** Reads dead letters into an index, and acts on them. */
@NullMarked
package io.github.amqpcontract.console.letters;

import org.jspecify.annotations.NullMarked;
