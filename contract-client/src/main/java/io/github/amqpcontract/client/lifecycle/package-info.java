/** Start-up, topology and health, for clients and workers alike. Not public API. */
@NullMarked
package io.github.amqpcontract.client.lifecycle;

import org.jspecify.annotations.NullMarked;
