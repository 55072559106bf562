/**
 * Reads and writes plain records by their type model, without Jackson's data binding.
 * It refuses no JSON itself: whatever is unusual or malformed goes to the general path, which gives the same values.
 */
@NullMarked
package io.github.amqpcontract.codec.direct;

import org.jspecify.annotations.NullMarked;
