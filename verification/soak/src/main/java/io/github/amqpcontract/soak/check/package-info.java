/** Judges a run by its journals or tables. It uses the JDK alone, so that no bug of the library's can hide itself. */
@NullMarked
package io.github.amqpcontract.soak.check;

import org.jspecify.annotations.NullMarked;
