/** A private PostgreSQL for this project's tests, soak and benchmarks. */
@NullMarked
package io.github.amqpcontract.postgres;

import org.jspecify.annotations.NullMarked;
