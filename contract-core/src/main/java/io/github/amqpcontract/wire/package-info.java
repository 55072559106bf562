/** AMQP's own rules and our header names, shared between the modules. Not public API. */
@NullMarked
package io.github.amqpcontract.wire;

import org.jspecify.annotations.NullMarked;
