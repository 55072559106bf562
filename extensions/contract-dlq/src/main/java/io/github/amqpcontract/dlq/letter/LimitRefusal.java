package io.github.amqpcontract.dlq.letter;

import io.github.amqpcontract.ContractError;
import io.github.amqpcontract.ContractError.Problem;
import java.util.List;

/** The Err of an operation that could lose letters to the queue's delivery limit. Each tool adds how to tell it to go on. */
public final class LimitRefusal {
    private static final String RISK =
            " The broker drops a letter that is handed back at the limit, as those in hand are if"
                    + " this process is killed or loses its connection. No letter was removed. Lift the limit, or accept the risk.";

    private LimitRefusal() {}

    /**
     * The refusal of an operation on this queue.
     *
     * @param finding a sentence that completes "the queue ..."
     */
    public static ContractError of(String queue, String finding) {
        return ContractError.of(List.of(Problem.of("queue \"" + queue + "\"", finding + RISK)));
    }

    public static boolean isOne(ContractError error) {
        return error.problems().stream().anyMatch(problem -> problem.message().endsWith(RISK));
    }
}
