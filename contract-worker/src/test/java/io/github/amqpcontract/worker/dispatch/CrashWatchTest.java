package io.github.amqpcontract.worker.dispatch;

import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.HANDLED;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.REJECT;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.flow;
import static io.github.amqpcontract.worker.dispatch.ScriptedEngine.quorum;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.worker.settle.Caution;
import io.github.amqpcontract.worker.settle.CrashTally;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CrashWatchTest {
    private final ScriptedEngine worker = ScriptedEngine.ordered(quorum(), 10);

    @Test
    void messagesThatCameBackWithNoCrashAgainstThemRunSideBySideAndTheirNotesAreTakenBack() {
        worker.deliverTo(0, 25, "a1", "b1");
        HandlerTask<String> first = worker.begin();
        assertThat(first.caution()).isEqualTo(Caution.NOTED);
        assertThat(worker.begin()).isNotNull();

        worker.notesWritten.clear();
        worker.finish(first, HANDLED);
        assertThat(worker.notesWritten).containsExactly("a1 0");
    }

    @Test
    void suspectsRunOneAtATimeAndInNoBatch() {
        var batches =
                ScriptedEngine.of(quorum(), false, 10, 5, flow(new FlowPolicy.Batch(2, ofSeconds(1)), null, null));
        batches.notes = Map.of("a", new CrashTally(1, false), "b", new CrashTally(1, false));
        batches.deliverTo(0, 3, "a", "b");
        HandlerTask<String> first = batches.begin();
        assertThat(ScriptedEngine.messages(first)).containsExactly("a");
        assertThat(batches.begin()).isNull();

        batches.finish(first, HANDLED);
        assertThat(batches.run(HANDLED)).containsExactly("b");
    }

    @Test
    void aTryThatADrainCutsOffCountsAgainstNothingButOneWhoseConnectionDiesDoes() {
        worker.notes = Map.of("a1", new CrashTally(1, false));
        worker.deliverTo(0, 3, "a1");
        HandlerTask<String> lost = worker.begin();
        worker.notesWritten.clear();
        worker.loseChannel();
        worker.finish(lost, HANDLED);
        assertThat(worker.notesWritten).isEmpty();

        worker.pass(ofSeconds(1));
        worker.deliverTo(0, 4, "a1");
        assertThat(worker.begin()).isNotNull();
        worker.notesWritten.clear();
        worker.event(() -> worker.engine.cutOff(worker.now));
        assertThat(worker.notesWritten).containsExactly("a1 1");
    }

    @Test
    void aMessageWithTenCrashesIsCondemnedAndThenStartsAfresh() {
        worker.notes = Map.of("a1", new CrashTally(10, true));
        worker.deliverTo(0, 12, "a1");
        HandlerTask<String> task = worker.begin();
        assertThat(task.caution()).isEqualTo(Caution.CONDEMNED);

        worker.finish(task, REJECT);
        assertThat(worker.notesWritten).containsExactly("a1 0");
    }

    @Test
    void withNoNotesOnlyTheFirstInLineOfAllPartitionsIsBlamed() {
        var blind = ScriptedEngine.ordered(quorum().partitions(2), 10);
        blind.notes = null;
        blind.deliverTo(1, 20, "c1");
        blind.deliverTo(0, 20, "a1", "b1");
        blind.deliverTo(1, 0, "fresh");
        assertThat(blind.begin()).isNull();

        List<String> tries = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            blind.pass(ofSeconds(2));
            HandlerTask<String> task = blind.begin();
            tries.add(task.message(0) + " " + task.caution());
            assertThat(blind.begin()).isNull();
            blind.finish(task, HANDLED);
        }
        assertThat(tries).containsExactly("a1 CONDEMNED", "b1 BLIND", "c1 BLIND", "fresh NONE");
    }

    @Test
    void aMessageWithFewerReturnsInAnEarlierPartitionDoesNotShieldTheKiller() {
        var blind = ScriptedEngine.ordered(quorum().partitions(2).deliveryLimit(20), 10);
        blind.notes = null;
        blind.deliverTo(1, 18, "killer");
        blind.deliverTo(0, 5, "a1");
        blind.pass(ofSeconds(2));

        HandlerTask<String> first = blind.begin();
        assertThat(first.message(0)).isEqualTo("killer");
        assertThat(first.caution()).isEqualTo(Caution.CONDEMNED);
    }

    @Test
    void aSuspectWaitsUntilARenewalHasBeenPlacedAndAcked() {
        var plain = ScriptedEngine.unordered(quorum().deliveryLimit(20), 10);
        plain.notes = Map.of("suspect", new CrashTally(1, false));
        plain.confirms = false;
        plain.deliverTo(0, 10, "near");
        plain.deliverTo(0, 3, "suspect");
        plain.pass(ofSeconds(1));

        assertThat(plain.copies).containsExactly("RENEW near");
        assertThat(plain.begin()).isNull();
    }

    @Test
    void withNoNotesTwoKillersDoNotClearEachOthersCounts() {
        var blind = ScriptedEngine.unordered(quorum().deliveryLimit(20), 10);
        blind.notes = null;
        blind.deliverTo(0, 18, "first", "as old");
        blind.deliverTo(0, 17, "younger");

        assertThat(blind.copies).containsExactly("RENEW as old");
    }
}
