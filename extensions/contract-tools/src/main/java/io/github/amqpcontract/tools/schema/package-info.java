/** JSON Schemas (draft 7) of what a message's type puts on the wire. */
@NullMarked
package io.github.amqpcontract.tools.schema;

import org.jspecify.annotations.NullMarked;
