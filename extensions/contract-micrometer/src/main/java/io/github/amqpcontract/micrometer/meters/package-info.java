/** Records meters. Dashboards depend on their names and tags: none may change. Not public API. */
@NullMarked
package io.github.amqpcontract.micrometer.meters;

import org.jspecify.annotations.NullMarked;
