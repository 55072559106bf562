/** The inside of each process that the soak starts: its journal, its reports, and the commands that it obeys. */
@NullMarked
package io.github.amqpcontract.soak.child;

import org.jspecify.annotations.NullMarked;
