/** AsyncAPI documents, breaking-change checks and diagrams from a contract. None of it needs a broker. */
@NullMarked
package io.github.amqpcontract.tools;

import org.jspecify.annotations.NullMarked;
