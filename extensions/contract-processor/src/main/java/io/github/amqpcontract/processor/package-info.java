/** An annotation processor that checks {@code @Handles} classes. It writes no code. */
@NullMarked
package io.github.amqpcontract.processor;

import org.jspecify.annotations.NullMarked;
