/** Turns JSON Schemas into Java records, enums and sealed interfaces. */
@NullMarked
package io.github.amqpcontract.tools.types;

import org.jspecify.annotations.NullMarked;
