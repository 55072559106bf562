/** A private MySQL or MariaDB for this project's tests and soak, and pools for any of the servers. */
@NullMarked
package io.github.amqpcontract.databases;

import org.jspecify.annotations.NullMarked;
