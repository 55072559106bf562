/** Bookings that go through a workflow under faults, and the audit of how they ended. */
@NullMarked
package io.github.amqpcontract.soak.workflows;

import org.jspecify.annotations.NullMarked;
