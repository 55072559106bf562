/** Finds and masks the values that a schema marks as sensitive. Shared between the modules, and not public API. */
@NullMarked
package io.github.amqpcontract.sensitive;

import org.jspecify.annotations.NullMarked;
