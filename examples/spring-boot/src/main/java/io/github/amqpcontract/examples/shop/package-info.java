/** A Spring Boot application that takes orders over HTTP and bills them from a queue. */
@NullMarked
package io.github.amqpcontract.examples.shop;

import org.jspecify.annotations.NullMarked;
