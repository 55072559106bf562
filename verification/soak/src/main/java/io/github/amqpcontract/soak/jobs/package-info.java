/** The plain scenario: publishers send numbered jobs to workers whose handlers sometimes fail. */
@NullMarked
package io.github.amqpcontract.soak.jobs;

import org.jspecify.annotations.NullMarked;
