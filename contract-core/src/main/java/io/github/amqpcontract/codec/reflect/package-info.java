/** What reflection says about a user's classes, in Java or Kotlin, and about the libraries on the class path. */
@NullMarked
package io.github.amqpcontract.codec.reflect;

import org.jspecify.annotations.NullMarked;
