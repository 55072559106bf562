/** Durable workflows: pure transitions whose states, messages and timeouts commit together. */
@NullMarked
package io.github.amqpcontract.workflow;

import org.jspecify.annotations.NullMarked;
