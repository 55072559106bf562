/** The steps of a migration. Each finds out from the broker what is left to do, so any of them can be cut off and run again. */
@NullMarked
package io.github.amqpcontract.migrate.steps;

import org.jspecify.annotations.NullMarked;
