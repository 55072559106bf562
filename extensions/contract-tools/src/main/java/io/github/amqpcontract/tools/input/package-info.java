/** Reads anyone's AsyncAPI document, with the files that it refers to. */
@NullMarked
package io.github.amqpcontract.tools.input;

import org.jspecify.annotations.NullMarked;
