/** Tells the codec what only Kotlin's metadata says about a class. */
@NullMarked
package io.github.amqpcontract.kotlin.types;

import org.jspecify.annotations.NullMarked;
