/** One order as each kind of type, between object and bytes, with no broker. */
@NullMarked
package io.github.amqpcontract.bench.codec;

import org.jspecify.annotations.NullMarked;
