/** How the codec says what is wrong with a payload, and where. */
@NullMarked
package io.github.amqpcontract.codec.issue;

import org.jspecify.annotations.NullMarked;
