/** Compares two exported documents by what they put on the wire and on the broker. */
@NullMarked
package io.github.amqpcontract.tools.diff;

import org.jspecify.annotations.NullMarked;
