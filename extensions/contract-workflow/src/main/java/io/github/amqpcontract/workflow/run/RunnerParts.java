package io.github.amqpcontract.workflow.run;

import io.github.amqpcontract.Result;
import io.github.amqpcontract.sensitive.FailureMask;
import io.github.amqpcontract.workflow.Workflow;
import io.github.amqpcontract.workflow.declared.TransitionTable;
import io.github.amqpcontract.workflow.store.InstanceRows;
import io.github.amqpcontract.workflow.store.StoredInstance;
import java.util.List;
import java.util.Optional;

/**
 * What a runner's messages and timeouts share.
 *
 * @param afterCommit the user's, for each step
 */
public record RunnerParts<S>(
        Workflow<S> workflow,
        TransitionTable table,
        InstanceRows rows,
        StepWriter<S> writer,
        EventCounts counts,
        Runnable afterCommit) {
    /** An Err says why this deployment cannot read it, and what to do. */
    public Result<S, String> stateOf(StoredInstance stored) {
        return workflow.schema()
                .decode(stored.content())
                .mapErr(error -> "the stored state " + stored.state() + " of " + workflow
                        + " cannot be read. Deploy a schema that reads it, or that has an upgrade() for it: "
                        + maskOf(stored).apply(error.toString()));
    }

    /** The failure, or a copy of it without the sensitive values of this state that it quotes. */
    Throwable masked(StoredInstance stored, Throwable failure) {
        return maskOf(stored).apply(Optional.of(failure)).orElseThrow();
    }

    private FailureMask maskOf(StoredInstance stored) {
        return FailureMask.of(workflow.schema(), List.of(stored.content()));
    }

    /** The step has committed, so nothing that the listener throws may fail it. */
    void committed() {
        var unused = Result.ok().map(none -> {
            afterCommit.run();
            return true;
        });
    }
}
