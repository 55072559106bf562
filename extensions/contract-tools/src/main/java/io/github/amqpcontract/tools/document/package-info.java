/** Writes and reads the AsyncAPI document of a contract. */
@NullMarked
package io.github.amqpcontract.tools.document;

import org.jspecify.annotations.NullMarked;
