/** Tells the codec what only Kotlin's metadata says about a class, and reads and writes value classes. */
@NullMarked
package io.github.amqpcontract.kotlin.types;

import org.jspecify.annotations.NullMarked;
