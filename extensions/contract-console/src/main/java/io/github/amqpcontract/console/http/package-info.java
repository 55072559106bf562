/** The server: who may ask, and what they may ask for. */
@NullMarked
package io.github.amqpcontract.console.http;

import org.jspecify.annotations.NullMarked;
