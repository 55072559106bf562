/** What every scenario stands on: a cluster, child JVMs behind fault proxies, and the faults themselves. */
@NullMarked
package io.github.amqpcontract.soak.environment;

import org.jspecify.annotations.NullMarked;
