/** The confirmed publisher. Not public API. */
@NullMarked
package io.github.amqpcontract.client.confirm;

import org.jspecify.annotations.NullMarked;
