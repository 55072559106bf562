package io.github.amqpcontract.worker.consume;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Queue;
import io.github.amqpcontract.client.connection.Deadline;
import io.github.amqpcontract.client.connection.Threads;
import io.github.amqpcontract.worker.dispatch.ChannelEffects;
import io.github.amqpcontract.worker.dispatch.ConsumePolicy;
import io.github.amqpcontract.worker.dispatch.EngineEffects;
import io.github.amqpcontract.worker.dispatch.FlowPolicy;
import io.github.amqpcontract.worker.dispatch.QueueEngine;
import io.github.amqpcontract.worker.settle.DeliveryLimit;
import io.github.amqpcontract.worker.settle.SettlePolicy;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class EngineShellTest {
    private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
    private final Queue queue = Queue.classic("q").dropPoison();
    private volatile boolean broken;
    private final ChannelEffects channel = recording(ChannelEffects.class);

    @SuppressWarnings("unchecked")
    private final EngineShell shell = new EngineShell(
            queue,
            new ConsumePolicy(new SettlePolicy(queue, DeliveryLimit.NONE, false), false, 10, 1, 1, FlowPolicy.NONE),
            () -> {},
            made -> recording(EngineEffects.class));

    private <T> T recording(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    calls.add(method.getName());
                    if (broken && method.getName().equals("close")) {
                        throw new IllegalStateException("cannot close");
                    }
                    return method.getName().equals("openChannel") ? channel : null;
                }));
    }

    @Test
    void effectsRunOutsideTheLockAndThoseThatBlockLeaveASharedThread() {
        Thread caller = Thread.currentThread();
        var quick = new CompletableFuture<String>();
        var blocking = new CompletableFuture<String>();
        Supplier<String> where =
                () -> Thread.holdsLock(shell) + " " + Thread.currentThread().equals(caller);

        shell.tell((engine, now) -> {
            shell.afterEvent(() -> quick.complete(where.get()));
            shell.afterEventMayBlock(() -> blocking.complete(where.get()));
        });

        assertThat(quick.join()).isEqualTo("false true");
        assertThat(blocking.join()).isEqualTo("false false");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anErrorInAnEventOrAnEffectGivesUpTheChannelAndNothingElse(boolean inEvent) {
        Runnable planted = () -> {
            throw new OutOfMemoryError("planted");
        };
        shell.tell((engine, now) -> engine.consume(true, now));

        shell.tellAndCarryOut((engine, now) -> {
            shell.afterEventMayBlock(inEvent ? () -> {} : planted);
            shell.afterEventMayBlock(() -> calls.add("a later effect"));
            if (inEvent) {
                planted.run();
            }
        });

        assertThat(calls).containsSubsequence("openChannel", "a later effect", "close");
        assertThat(shell.ask(engine -> engine.snapshot(0)).partitions().get(0).outage())
                .contains("planted");

        calls.clear();
        shell.tell((engine, now) -> engine.channelClosed(channel, "closed", Duration.ZERO, now));
        shell.tell(QueueEngine::connectionOpened);
        assertThat(calls).contains("openChannel");
    }

    @Test
    void aWaiterWakesAtTheEventThatItWaitsFor() {
        shell.tell((engine, now) -> engine.consume(true, now));
        Threads.BACKGROUND.execute(
                () -> shell.tell((engine, now) -> engine.channelClosed(channel, "", Duration.ZERO, now)));

        assertThat(shell.await(QueueEngine::isSteady, Deadline.in(Duration.ofDays(1))))
                .isTrue();
    }

    @Test
    void aRecoveryThatFailsHoldsUpNoThreadIsShownAndIsTriedAgain() throws InterruptedException {
        shell.tell((engine, now) -> engine.consume(true, now));
        broken = true;

        shell.recoverFrom(new IllegalStateException("planted"));
        assertThat(shell.failedRecovery()).contains("planted", "cannot close");

        broken = false;
        while (shell.failedRecovery() != null) {
            Thread.sleep(5);
        }
        assertThat(shell.ask(engine -> engine.snapshot(0)).partitions().get(0).outage())
                .contains("planted");
    }
}
