/** Turns an AsyncAPI document into the source of a contract class. */
@NullMarked
package io.github.amqpcontract.tools.generate;

import org.jspecify.annotations.NullMarked;
