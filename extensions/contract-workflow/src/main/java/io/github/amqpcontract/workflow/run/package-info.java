/** Applies transitions to stored instances, for messages and for timeouts. */
@NullMarked
package io.github.amqpcontract.workflow.run;

import org.jspecify.annotations.NullMarked;
