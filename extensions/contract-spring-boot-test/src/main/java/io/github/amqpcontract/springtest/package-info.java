/** {@link io.github.amqpcontract.springtest.AutoConfigureTestBroker} joins the testkit to {@code @SpringBootTest}. */
@NullMarked
package io.github.amqpcontract.springtest;

import org.jspecify.annotations.NullMarked;
