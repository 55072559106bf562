/** How the testkit finds the services of a test, and asks them what they have under way. */
@NullMarked
package io.github.amqpcontract.client.watch;

import org.jspecify.annotations.NullMarked;
