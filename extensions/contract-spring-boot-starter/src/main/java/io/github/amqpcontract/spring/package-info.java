/**
 * Given a {@link io.github.amqpcontract.Contract} bean and {@link io.github.amqpcontract.spring.ContractHandler} beans,
 * provides the client and runs the worker.
 */
@NullMarked
package io.github.amqpcontract.spring;

import org.jspecify.annotations.NullMarked;
