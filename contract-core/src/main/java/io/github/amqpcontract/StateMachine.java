package io.github.amqpcontract;

import java.util.List;

/**
 * A workflow of contract-workflow, as a contract and its tools see it. It declares nothing on the broker, but its states are
 * stored, so they must stay readable just as messages must. Not for implementing.
 */
public interface StateMachine extends Part {
    /** The name under which its instances are stored. */
    String name();

    /** The schema of its states, whose type is sealed. */
    Schema<?> schema();

    /** The mistakes in its declaration, other than those of its schema. */
    List<String> problems();

    /** A Mermaid flowchart of its states and of what each waits for. */
    String diagram();
}
