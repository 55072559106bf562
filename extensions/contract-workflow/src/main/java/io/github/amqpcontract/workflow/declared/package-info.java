/** What a workflow declares, and all that follows from it with no database. */
@NullMarked
package io.github.amqpcontract.workflow.declared;

import org.jspecify.annotations.NullMarked;
