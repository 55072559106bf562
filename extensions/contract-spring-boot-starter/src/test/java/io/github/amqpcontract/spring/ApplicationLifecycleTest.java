package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.Health;
import io.github.amqpcontract.spring.StoreContract.Order;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Worker;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

@AmqpTest
class ApplicationLifecycleTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** An application's bean in the default phase, which notes the worker's state at each step of its own life. */
    static final class Ledger implements SmartLifecycle, AutoCloseable {
        final List<String> steps = new CopyOnWriteArrayList<>();
        private final ObjectProvider<Worker> workers;
        private Worker worker;
        private volatile boolean running;

        Ledger(ObjectProvider<Worker> workers) {
            this.workers = workers;
        }

        @Override
        public void start() {
            worker = workers.getObject();
            steps.add("started, worker " + worker.health().state());
            running = true;
        }

        @Override
        public void stop() {
            steps.add("stopped, worker " + worker.health().state());
            running = false;
        }

        @Override
        public boolean isRunning() {
            return running;
        }

        @Override
        public void close() {
            steps.add("closed");
        }
    }

    static final class Gate {
        final CountDownLatch entered = new CountDownLatch(1);
        final CountDownLatch open = new CountDownLatch(1);

        void pass() throws InterruptedException {
            entered.countDown();
            open.await();
        }
    }

    static final class Billing {
        @Bean
        Ledger ledger(ObjectProvider<Worker> workers) {
            return new Ledger(workers);
        }

        @Bean
        ContractHandler bill(Ledger ledger, Gate gate, Client client) {
            return ContractHandler.handle(StoreContract.BILL, order -> {
                gate.pass();
                ledger.steps.add("billed");
                return Handler.after(client.publish(StoreContract.SHIP, order.payload()));
            });
        }
    }

    static final class SelfPausing {
        @Bean
        ContractHandler bill(Worker worker) {
            return ContractHandler.handle(StoreContract.BILL, order -> {
                worker.pause();
                return Result.ok();
            });
        }
    }

    @Test
    void startsAfterTheApplicationsBeansAndDrainsBeforeTheyStop(TestBroker broker) {
        broker.declare(StoreContract.CONTRACT);
        broker.publish(StoreContract.PLACED, new Order("A-1"));
        Gate gate = new Gate();

        TestApplications.publisher(broker)
                .withConfiguration(AutoConfigurations.of(LifecycleAutoConfiguration.class))
                .withPropertyValues(
                        "amqp-contract.worker.partial=true", "spring.lifecycle.timeout-per-shutdown-phase=1ms")
                .withBean(Gate.class, () -> gate)
                .withUserConfiguration(Billing.class)
                .run(context -> {
                    Ledger ledger = context.getBean(Ledger.class);
                    Worker worker = context.getBean(Worker.class);
                    assertThat(gate.entered.await(30, TimeUnit.SECONDS)).isTrue();

                    CompletableFuture<Void> closing = CompletableFuture.runAsync(context::close);
                    await().atMost(PATIENCE).until(() -> worker.health().state() == Health.State.DRAINING);
                    gate.open.countDown();
                    closing.get(30, TimeUnit.SECONDS);

                    assertThat(ledger.steps)
                            .containsExactly("started, worker CLOSED", "billed", "stopped, worker CLOSED", "closed");
                });

        assertThat(broker.depth("billing")).isZero();
        assertThat(broker.depth("shipping")).isOne();
        await().atMost(PATIENCE).until(() -> broker.connections() == 0);
    }

    @Test
    void whatFailsOnceTheContextIsClosingGoesBackToItsQueue(TestBroker broker) {
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        CountDownLatch running = new CountDownLatch(10);
        TestApplications.biller(broker, order -> {
                    running.countDown();
                    await().atMost(PATIENCE).until(scheduler.getScheduledExecutor()::isShutdown);
                    var unused = scheduler.schedule(() -> {}, Instant.now());
                    return Result.ok();
                })
                .withBean(ThreadPoolTaskScheduler.class, () -> scheduler)
                .run(context -> {
                    IntStream.range(0, 30).forEach(n -> broker.publish(StoreContract.PLACED, new Order("A-" + n)));
                    assertThat(running.await(30, TimeUnit.SECONDS)).isTrue();

                    CompletableFuture.runAsync(context::close).get(20, TimeUnit.SECONDS);
                });

        broker.awaitDepth("billing", 30);
    }

    @Test
    void theDrainHasBegunWhenTheApplicationHearsOfTheClose(TestBroker broker) {
        List<Health.State> states = new CopyOnWriteArrayList<>();
        TestApplications.biller(broker).run(context -> {
            Worker worker = context.getBean(Worker.class);
            context.getSourceApplicationContext(ConfigurableApplicationContext.class)
                    .addApplicationListener(event -> states.add(worker.health().state()));
        });

        assertThat(states).singleElement().isIn(Health.State.DRAINING, Health.State.CLOSED);
    }

    @Test
    void theCloseOfAChildContextLeavesTheWorkerRunning(TestBroker broker) {
        TestApplications.biller(broker).run(context -> {
            try (var child = new GenericApplicationContext(context)) {
                child.refresh();
            }

            broker.publish(StoreContract.PLACED, new Order("A-1"));
            broker.awaitIdle(StoreContract.BILL);
        });
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void handlersRunOnVirtualThreadsIfTheApplicationDoes(TestBroker broker) {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        TestApplications.biller(broker, order -> {
                    thread.complete(Thread.currentThread());
                    return Result.ok();
                })
                .withPropertyValues("spring.threads.virtual.enabled=true")
                .run(context -> {
                    broker.publish(StoreContract.PLACED, new Order("A-1"));

                    assertThat(thread.get(30, TimeUnit.SECONDS).toString()).startsWith("VirtualThread");
                });
    }

    /** An application with a handler, and a bean that has the client injected. */
    @ImportAutoConfiguration(AmqpContractAutoConfiguration.class)
    static final class Training {
        public static void main(String[] arguments) {
            SpringApplication.run(Training.class, arguments);
            System.exit(3);
        }

        @Bean
        Contract contract() {
            return StoreContract.CONTRACT;
        }

        @Bean
        ContractHandler bill(Client client) {
            assertThat(client.topology().queues()).isNotEmpty();
            assertThat(client.publish(StoreContract.PLACED, new Order("A-1")).isDefect())
                    .isTrue();
            return ContractHandler.handle(StoreContract.BILL, order -> Result.ok());
        }
    }

    @Test
    void aRunThatExitsOnRefreshNeedsNoBroker(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            Process run = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-Dspring.context.exit=onRefresh",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Training.class.getName(),
                            "--spring.rabbitmq.addresses=127.0.0.1:" + silent.getLocalPort(),
                            "--amqp-contract.connect-timeout=1s")
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();

            assertThat(run.waitFor()).as(Files.readString(output)).isZero();
        }
    }

    @Test
    void whatTheDrainTimeoutCutsOffGoesBackToItsQueue(TestBroker broker) {
        Gate gate = new Gate();

        TestApplications.biller(broker, order -> {
                    gate.pass();
                    return Result.ok();
                })
                .withPropertyValues("amqp-contract.worker.drain-timeout=50ms")
                .run(context -> {
                    broker.publish(StoreContract.PLACED, new Order("A-1"));
                    assertThat(gate.entered.await(30, TimeUnit.SECONDS)).isTrue();
                    CompletableFuture.runAsync(context::close).get(20, TimeUnit.SECONDS);
                });

        broker.awaitDepth("billing", 1);
    }

    @Test
    void consumesAgainAfterTheContextIsStoppedAndStarted(TestBroker broker) {
        TestApplications.biller(broker).run(context -> {
            context.stop();
            broker.publish(StoreContract.PLACED, new Order("A-1"));
            assertThat(broker.depth("billing")).isOne();

            context.start();

            broker.awaitIdle(StoreContract.BILL);
        });
    }

    @Test
    void runsUnderLazyInitialization(TestBroker broker) {
        TestApplications.biller(broker)
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> {
                    broker.publish(StoreContract.PLACED, new Order("A-1"));
                    broker.awaitIdle(StoreContract.BILL);
                });
    }

    @Test
    void aHandlerCanHaveTheWorkerInjected(TestBroker broker) {
        broker.declare(StoreContract.CONTRACT);
        broker.publish(StoreContract.PLACED, new Order("A-1"));

        TestApplications.publisher(broker)
                .withPropertyValues("amqp-contract.worker.partial=true")
                .withUserConfiguration(SelfPausing.class)
                .run(context -> {
                    Worker worker = context.getBean(Worker.class);
                    broker.awaitIdle(StoreContract.BILL);
                    assertThat(worker.health().state()).isSameAs(Health.State.PAUSED);

                    worker.resume();

                    await().atMost(PATIENCE).until(() -> worker.health().state() == Health.State.RUNNING);
                });
    }
}
