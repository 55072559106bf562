/** The values of tags, each from a bounded set. Not public API. */
@NullMarked
package io.github.amqpcontract.micrometer.tags;

import org.jspecify.annotations.NullMarked;
