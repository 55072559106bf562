/** The rows of the instances. */
@NullMarked
package io.github.amqpcontract.workflow.store;

import org.jspecify.annotations.NullMarked;
