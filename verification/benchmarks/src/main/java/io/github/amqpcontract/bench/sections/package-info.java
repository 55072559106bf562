/** The measurements. */
@NullMarked
package io.github.amqpcontract.bench.sections;

import org.jspecify.annotations.NullMarked;
