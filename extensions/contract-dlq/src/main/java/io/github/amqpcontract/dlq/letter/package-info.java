/** What the command line and the console share, so that both show, group, search and save a letter alike. Not public API. */
@NullMarked
package io.github.amqpcontract.dlq.letter;

import org.jspecify.annotations.NullMarked;
