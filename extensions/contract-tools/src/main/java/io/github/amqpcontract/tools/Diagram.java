package io.github.amqpcontract.tools;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.amqpcontract.Contract;
import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.Result;

/** A picture of a contract: its routes, exchanges, queues, retries and dead letters. */
public final class Diagram {
    private Diagram() {}

    /** A Mermaid flowchart, or an Err if the contract fails its check. Names in it are only ever text. */
    @CheckReturnValue
    public static Result<String, ContractError> mermaid(Contract contract) {
        return AsyncApi.orBroken(contract).check().map(topology -> new MermaidFlowchart(topology).draw());
    }
}
