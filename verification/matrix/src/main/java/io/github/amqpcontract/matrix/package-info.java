/** Builds the projects in {@code services/} as a user would, and runs them on a real broker. */
@NullMarked
package io.github.amqpcontract.matrix;

import org.jspecify.annotations.NullMarked;
