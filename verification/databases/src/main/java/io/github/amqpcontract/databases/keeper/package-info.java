/** Runs the shell that looks after a server. */
@NullMarked
package io.github.amqpcontract.databases.keeper;

import org.jspecify.annotations.NullMarked;
