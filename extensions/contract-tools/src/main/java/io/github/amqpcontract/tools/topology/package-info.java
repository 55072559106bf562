/** Exchanges, queues and bindings in one form, whether a contract, a document or a broker lists them, and how two differ. */
@NullMarked
package io.github.amqpcontract.tools.topology;

import org.jspecify.annotations.NullMarked;
