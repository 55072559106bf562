/** Checks on what is published. */
@NullMarked
package io.github.amqpcontract.packaging;

import org.jspecify.annotations.NullMarked;
