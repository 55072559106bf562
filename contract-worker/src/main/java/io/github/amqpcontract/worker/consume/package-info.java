/** The shell around the engine: its threads, its clock, its channels, its memory and its log. */
@NullMarked
package io.github.amqpcontract.worker.consume;

import org.jspecify.annotations.NullMarked;
