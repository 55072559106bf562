/** Finds a contract's mistakes and risks, with no broker. */
@NullMarked
package io.github.amqpcontract.check;

import org.jspecify.annotations.NullMarked;
