/** The command, and the loop that runs a scenario under faults. */
@NullMarked
package io.github.amqpcontract.soak;

import org.jspecify.annotations.NullMarked;
