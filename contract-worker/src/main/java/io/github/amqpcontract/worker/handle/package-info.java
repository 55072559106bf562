/** Runs users' code on one message: decoding, the key, middleware and the handler. Whatever they do becomes an outcome. */
@NullMarked
package io.github.amqpcontract.worker.handle;

import org.jspecify.annotations.NullMarked;
