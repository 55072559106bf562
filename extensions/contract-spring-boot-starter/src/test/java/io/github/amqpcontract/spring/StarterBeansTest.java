package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.Result;
import io.github.amqpcontract.client.CallInterceptor;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.client.PublishInterceptor;
import io.github.amqpcontract.spring.StoreContract.Order;
import io.github.amqpcontract.spring.StoreContract.Price;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import io.github.amqpcontract.worker.Handler;
import io.github.amqpcontract.worker.Middleware;
import io.github.amqpcontract.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

@AmqpTest
class StarterBeansTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    static final class Seen {
        final List<String> steps = new CopyOnWriteArrayList<>();
    }

    static final class Handlers {
        @Bean
        ContractHandler bill(Client client) {
            return ContractHandler.handle(
                    StoreContract.BILL, order -> Handler.after(client.publish(StoreContract.SHIP, order.payload())));
        }

        @Bean
        ContractHandler ship(Seen seen) {
            return ContractHandler.handle(StoreContract.SHIP, order -> {
                seen.steps.add("shipped " + order.payload().id());
                return Result.ok();
            });
        }

        @Bean
        ContractHandler quote() {
            return ContractHandler.serve(StoreContract.QUOTE, request -> Result.ok(new Price(999)));
        }
    }

    static final class Wrappers {
        @Bean
        @org.springframework.core.annotation.Order(2)
        Middleware<Object> inner(Seen seen) {
            return noting(seen, "inner");
        }

        @Bean
        @org.springframework.core.annotation.Order(1)
        Middleware<Object> outer(Seen seen) {
            return noting(seen, "outer");
        }

        @Bean
        Middleware<Order> forOrders(Seen seen) {
            return noting(seen, "for quotes");
        }

        @Bean
        WorkerCustomizer onlyQuotes(Middleware<Order> forOrders) {
            return worker -> worker.use(StoreContract.QUOTE.requests(), forOrders);
        }

        @Bean
        PublishInterceptor publishing(Seen seen) {
            return (message, next) -> {
                seen.steps.add("publish");
                return next.apply(message);
            };
        }

        @Bean
        CallInterceptor calling(Seen seen) {
            return (request, next) -> {
                seen.steps.add("call");
                return next.apply(request);
            };
        }

        private static <T> Middleware<T> noting(Seen seen, String name) {
            return (delivery, next) -> {
                seen.steps.add(name);
                return next.apply(delivery);
            };
        }
    }

    static final class Narrow {
        @Bean
        Middleware<Order> forOrders(Seen seen) {
            return Wrappers.noting(seen, "for orders");
        }

        @Bean
        Middleware<Price> forPrices(Seen seen) {
            return Wrappers.noting(seen, "for prices");
        }
    }

    @Test
    void aMiddlewareThatNoBeanInjectsWrapsTheSourcesOfItsType(TestBroker broker) {
        Seen seen = new Seen();
        TestApplications.biller(broker)
                .withBean(Seen.class, () -> seen)
                .withUserConfiguration(Narrow.class)
                .run(context -> {
                    broker.publish(StoreContract.PLACED, new Order("A-1"));
                    broker.awaitIdle(StoreContract.BILL);

                    assertThat(seen.steps).containsExactly("for orders");
                });
    }

    @Test
    void handlerBeansGetEventsCommandsAndCalls(TestBroker broker) {
        Seen seen = new Seen();
        TestApplications.publisher(broker)
                .withBean(Seen.class, () -> seen)
                .withUserConfiguration(Handlers.class)
                .run(context -> {
                    Client client = context.getBean(Client.class);

                    client.publish(StoreContract.PLACED, new Order("A-1")).getOrThrow();

                    await().atMost(PATIENCE).until(() -> seen.steps.equals(List.of("shipped A-1")));
                    assertThat(client.call(StoreContract.QUOTE, new Order("A-1"), PATIENCE)
                                    .getOrThrow())
                            .isEqualTo(new Price(999));
                    assertThat(client.publish(StoreContract.PLACED, new Order(" "))
                                    .isErr())
                            .isTrue();
                });
    }

    @Test
    void middlewareAndInterceptorBeansWrapInOrder(TestBroker broker) {
        Seen seen = new Seen();
        TestApplications.publisher(broker)
                .withBean(Seen.class, () -> seen)
                .withUserConfiguration(Handlers.class, Wrappers.class)
                .run(context -> {
                    Client client = context.getBean(Client.class);

                    client.call(StoreContract.QUOTE, new Order("A-1"), PATIENCE).getOrThrow();
                    client.publish(StoreContract.SHIP, new Order("A-1")).getOrThrow();
                    broker.awaitIdle(StoreContract.SHIP);

                    assertThat(seen.steps)
                            .containsExactly(
                                    "call", "outer", "inner", "for quotes", "publish", "outer", "inner", "shipped A-1");
                });
    }

    @Test
    void aHandlersOptionsApply(TestBroker broker) {
        Semaphore gate = new Semaphore(0);
        Handler<Order> waiting = order -> {
            gate.acquire();
            return Result.ok();
        };
        TestApplications.publisher(broker)
                .withPropertyValues("amqp-contract.worker.partial=true")
                .withBean(
                        ContractHandler.class,
                        () -> ContractHandler.handle(
                                StoreContract.BILL,
                                waiting,
                                options -> options.prefetch(1).concurrency(1)))
                .run(context -> {
                    List.of("A-1", "A-2", "A-3").forEach(id -> broker.publish(StoreContract.PLACED, new Order(id)));

                    broker.awaitDepth("billing", 2);
                    gate.release(3);
                    broker.awaitIdle(StoreContract.BILL);
                });
    }

    @Test
    void anApplicationWithoutHandlersOnlyPublishes(TestBroker broker) {
        TestApplications.publisher(broker)
                .withBean(ClientCustomizer.class, () -> client -> client.defaultHeader("x-app", "till"))
                .withBean(WorkerCustomizer.class, () -> Worker.Builder::drainForever)
                .run(context -> {
                    context.getBean(Client.class)
                            .publish(StoreContract.PLACED, new Order("A-1"))
                            .getOrThrow();

                    assertThat(context).doesNotHaveBean(Worker.class);
                    assertThat(broker.take("billing", 1).get(0).headers().get("x-app"))
                            .hasToString("till");
                });
    }

    @Test
    void theWorkerCanBeTurnedOff(TestBroker broker) {
        TestApplications.biller(broker)
                .withPropertyValues("amqp-contract.worker.enabled=false")
                .run(context -> assertThat(context).hasSingleBean(Client.class).doesNotHaveBean(Worker.class));
    }

    @Test
    void withoutAContractNothingConnects(TestBroker broker) {
        TestApplications.bare("spring.rabbitmq.addresses=" + broker.uri()).run(context -> {
            assertThat(context).doesNotHaveBean(Client.class).doesNotHaveBean(Worker.class);
            assertThat(broker.connections()).isZero();
        });
    }

    @Test
    void severalContractsAreJoined(TestBroker broker) {
        TestApplications.bare("spring.rabbitmq.addresses=" + broker.uri())
                .withBean("shipping", Contract.class, () -> Contract.of(StoreContract.SHIP))
                .withBean("billing", Contract.class, () -> Contract.of(StoreContract.PLACED, StoreContract.BILL))
                .run(context -> assertThat(
                                context.getBean(Client.class).topology().sources())
                        .containsExactlyInAnyOrder(StoreContract.SHIP, StoreContract.BILL));
    }

    @Test
    void theApplicationsOwnClientIsKept(TestBroker broker) {
        Client own = broker.client(StoreContract.CONTRACT);

        TestApplications.publisher(broker)
                .withBean(Client.class, () -> own)
                .run(context -> assertThat(context.getBean(Client.class)).isSameAs(own));
    }
}
