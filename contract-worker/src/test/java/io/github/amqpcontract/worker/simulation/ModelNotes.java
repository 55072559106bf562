package io.github.amqpcontract.worker.simulation;

import io.github.amqpcontract.worker.dispatch.InFlightDelivery;
import io.github.amqpcontract.worker.settle.CrashTally;
import io.github.amqpcontract.worker.simulation.ModelQueue.Handout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** One worker's way to the crash notes. Its reads and writes keep their order, and are lost with the worker or its link. */
final class ModelNotes {
    private final Simulation simulation;
    private final ModelWorker worker;
    private final Scheduler.Line line;

    ModelNotes(Simulation simulation, ModelWorker worker) {
        this.simulation = simulation;
        this.worker = worker;
        this.line = simulation.scheduler.new Line();
    }

    void read() {
        line.add("reads the notes:", worker, () -> {
            Map<String, CrashTally> read = simulation.scenario.keepsNotes() ? Map.copyOf(simulation.notes) : null;
            simulation.scheduler.soon(
                    "has the notes:", worker, () -> worker.tell((engine, now) -> engine.notesRead(read, now)));
        });
    }

    void write(
            List<InFlightDelivery<Handout>> deliveries,
            Function<InFlightDelivery<Handout>, CrashTally> tally,
            Runnable confirmed) {
        Map<String, CrashTally> note = new HashMap<>();
        deliveries.forEach(each -> note.put(worker.identify(each), tally.apply(each)));
        List<ModelChannel> channels = deliveries.stream()
                .map(each -> worker.channelOf(each.message()))
                .filter(Objects::nonNull)
                .toList();
        line.add("notes", note, () -> {
            if (!channels.stream().allMatch(ModelChannel::isLost)) {
                simulation.notes.putAll(note);
            }
            if (!worker.killed) {
                simulation.scheduler.soon("the note is confirmed:", note, confirmed);
            }
        });
    }

    void flush() {
        line.runAll();
    }
}
