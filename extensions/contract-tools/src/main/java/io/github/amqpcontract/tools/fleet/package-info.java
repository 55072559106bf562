/** Follows messages between the services that are deployed, and asks whether one more deploy would break any. */
@NullMarked
package io.github.amqpcontract.tools.fleet;

import org.jspecify.annotations.NullMarked;
