/** What every section stands on: a broker, interleaved rounds, meters and tables. */
@NullMarked
package io.github.amqpcontract.bench.measure;

import org.jspecify.annotations.NullMarked;
