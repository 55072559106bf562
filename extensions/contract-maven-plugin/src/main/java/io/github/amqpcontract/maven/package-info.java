/** The goals {@code check}, {@code asyncapi} and {@code diff}. They are configured in a POM, not called from Java. */
@NullMarked
package io.github.amqpcontract.maven;

import org.jspecify.annotations.NullMarked;
