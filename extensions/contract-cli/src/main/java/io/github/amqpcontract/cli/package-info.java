/** The command line. It is a program and has no Java API: use contract-tools and contract-dlq for that. */
@NullMarked
package io.github.amqpcontract.cli;

import org.jspecify.annotations.NullMarked;
