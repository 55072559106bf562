package io.github.amqpcontract.coroutines

import io.github.amqpcontract.Result
import io.github.amqpcontract.client.Client
import io.github.amqpcontract.client.Health
import io.github.amqpcontract.coroutines.Kitchen.CONTRACT
import io.github.amqpcontract.coroutines.Kitchen.COOK
import io.github.amqpcontract.coroutines.Kitchen.WASH
import io.github.amqpcontract.kotlin.suspending
import io.github.amqpcontract.kotlin.suspendingBatchHandler
import io.github.amqpcontract.kotlin.suspendingHandler
import io.github.amqpcontract.kotlin.suspendingMiddleware
import io.github.amqpcontract.micrometer.ContractMetrics
import io.github.amqpcontract.micrometer.ContractTracing
import io.github.amqpcontract.otel.Telemetry
import io.github.amqpcontract.testkit.AmqpTest
import io.github.amqpcontract.testkit.TestBroker
import io.github.amqpcontract.worker.Handler
import io.github.amqpcontract.worker.Worker
import io.micrometer.core.instrument.simple.SimpleMeterRegistry
import io.micrometer.observation.ObservationRegistry
import io.opentelemetry.sdk.OpenTelemetrySdk
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter
import io.opentelemetry.sdk.trace.SdkTracerProvider
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.delay
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeoutOrNull
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.slf4j.MDC
import java.io.IOException
import java.lang.management.ManagementFactory
import java.time.Duration
import java.util.concurrent.CopyOnWriteArrayList
import java.util.concurrent.TimeUnit
import java.util.concurrent.atomic.AtomicInteger

@AmqpTest
class SuspendingHandlerCases {
    private val seen = CopyOnWriteArrayList<String>()
    private val begun = CompletableDeferred<Unit>()
    private val release = CompletableDeferred<Unit>()

    /** With [blocking], a plain middleware makes the worker use the form that holds a thread. */
    private fun worker(blocking: Boolean = false): Worker.Builder {
        val builder = Worker.builder(CONTRACT).partial()
        return if (blocking) builder.use { delivery, next -> next.apply(delivery) } else builder
    }

    @Test
    fun `ten thousand are suspended at once on a few dozen threads`(broker: TestBroker) {
        val count = 10_000
        val suspended = AtomicInteger()
        val meters = SimpleMeterRegistry()
        val client = broker.client(CONTRACT)
        client.publishAll(List(count) { COOK.message(Dish("d$it")).persistent(false) }).forEach { it.getOrThrow() }
        val threads = ManagementFactory.getThreadMXBean()
        val before = threads.threadCount
        threads.resetPeakThreadCount()

        val handler =
            suspendingHandler<Dish> { delivery ->
                if (suspended.incrementAndGet() == count) begun.complete(Unit)
                release.await()
                Handler.after(client.suspending().publish(WASH.message(delivery.payload()).persistent(false)))
            }
        val builder = ContractMetrics.of(CONTRACT).apply { bindTo(meters) }.instrument(worker())
        broker.start(builder.use(suspendingMiddleware { delivery, next -> next(delivery) }).handle(COOK, handler) { it.concurrency(count) })
        within { begun.await() }
        assertThat(
            meters
                .get("amqp.contract.handlers.active")
                .tag("queue", "cook")
                .gauge()
                .value(),
        ).isEqualTo(count.toDouble())
        release.complete(Unit)
        broker.awaitQuiet()

        assertThat(broker.depth("wash")).isEqualTo(count.toLong())
        println("$count handlers: ${threads.peakThreadCount - before} more threads, ${threads.peakThreadCount} in all")
        // The pool of the coroutines grows with the machine's cores.
        assertThat(threads.peakThreadCount - before).isLessThan(36 + Runtime.getRuntime().availableProcessors())
    }

    @Test
    fun `the concurrency and each key's order hold`(broker: TestBroker) {
        val running = AtomicInteger()
        val most = AtomicInteger()
        val dishes = (1..10).flatMap { number -> "abcde".map { "$it$number" } }
        broker.client(CONTRACT).publishAll(dishes.map { COOK.message(Dish(it)) })

        val handler =
            suspendingHandler<Dish> { delivery ->
                most.accumulateAndGet(running.incrementAndGet(), ::maxOf)
                if (running.get() == 3) begun.complete(Unit)
                begun.await()
                delay(
                    delivery
                        .payload()
                        .hashCode()
                        .mod(3)
                        .toLong(),
                )
                seen.add(delivery.payload().name)
                running.decrementAndGet()
                Result.ok()
            }
        broker.start(worker().handle(COOK, handler) { options -> options.concurrency(3).orderedBy { it.name[0] } })
        broker.awaitQuiet()

        assertThat(most).hasValue(3)
        assertThat(seen.groupBy { it[0] }).isEqualTo(dishes.groupBy { it[0] })
    }

    @ParameterizedTest
    @ValueSource(booleans = [false, true])
    fun `what it gives or throws after a suspension decides`(
        blocking: Boolean,
        broker: TestBroker,
    ) {
        val handler =
            suspendingHandler<Dish> { delivery ->
                delay(1)
                seen.add(delivery.payload().name + delivery.attempt())
                when (delivery.payload().name) {
                    "burnt" -> Handler.reject("it is burnt")
                    "late" -> throw IOException("no gas")
                    else -> error("a bug")
                }
            }
        broker.start(worker(blocking).retryOn(IOException::class.java).handle(COOK, handler))
        listOf("burnt", "late", "odd").forEach { broker.publish(COOK, Dish(it)) }

        assertThat(broker.awaitDeadLetters(COOK, 3).map { it.reason() })
            .containsExactlyInAnyOrder("it is burnt", "java.io.IOException: no gas", "java.lang.IllegalStateException: a bug")
        assertThat(seen).containsExactlyInAnyOrder("burnt1", "late1", "late2", "odd1")
    }

    @ParameterizedTest
    @ValueSource(booleans = [false, true])
    fun `handlerTimeout cancels it, and no other`(
        blocking: Boolean,
        broker: TestBroker,
    ) {
        val handler =
            suspendingHandler<Dish> { delivery ->
                try {
                    if (delivery.payload().name == "slow") awaitCancellation() else Result.ok()
                } finally {
                    seen.add(delivery.payload().name + delivery.attempt())
                    if (delivery.attempt() == 2) release.complete(Unit)
                }
            }
        broker.start(worker(blocking).handle(COOK, handler) { it.handlerTimeout(Duration.ofMillis(400)) })
        listOf("slow", "quick").forEach { broker.publish(COOK, Dish(it)) }

        assertThat(broker.awaitDeadLetter(COOK).reason()).contains("timed out")
        within { release.await() }
        assertThat(seen).containsExactlyInAnyOrder("slow1", "slow2", "quick1")
    }

    @Test
    fun `thousands that time out together all end`(broker: TestBroker) {
        val count = 3_000
        broker.client(CONTRACT).publishAll(List(count) { WASH.message(Dish("d$it")) })

        val stuck = suspendingHandler<Dish> { awaitCancellation() }
        val worker = broker.start(worker().handle(WASH, stuck) { it.concurrency(count).handlerTimeout(Duration.ofMillis(300)) })
        broker.awaitQuiet()

        assertThat(broker.depth("wash.dlq")).isEqualTo(count.toLong())
        assertThat(worker.health().canWork()).isTrue()
    }

    @Test
    fun `a drain waits for one that ends, and cancels and hands back one that does not`(broker: TestBroker) {
        val both = AtomicInteger()
        val cancelled = CompletableDeferred<Unit>()
        val handler =
            suspendingHandler<Dish> { delivery ->
                if (both.incrementAndGet() == 2) begun.complete(Unit)
                if (delivery.payload().name == "stuck") {
                    try {
                        awaitCancellation()
                    } finally {
                        cancelled.complete(Unit)
                    }
                }
                release.await()
                Result.ok()
            }
        val builder =
            worker().drainTimeout(Duration.ofSeconds(1)).onHealth {
                if (it.state() ==
                    Health.State.DRAINING
                ) {
                    release.complete(Unit)
                }
            }
        val worker = broker.start(builder.handle(COOK, handler))
        listOf("stuck", "fine").forEach {
            broker.publish(
                COOK
                    .message(Dish(it))
                    .messageId(it)
                    .encode()
                    .getOrThrow(),
            )
        }
        within { begun.await() }

        val report = worker.drain().getOrThrow()

        within { cancelled.await() }
        assertThat(report.finished()).isOne()
        assertThat(broker.take("cook", 1).single().messageId()).contains("stuck")
        assertThat(broker.depth("cook")).isZero()
    }

    @Test
    fun `closing the worker from inside does not wait for itself`(broker: TestBroker) {
        val own = CompletableDeferred<Worker>()
        val handler =
            suspendingHandler<Dish> {
                withContext(Dispatchers.IO) { own.await().close() }
                begun.complete(Unit)
                Result.ok()
            }
        val worker = broker.start(worker().drainForever().handle(COOK, handler))
        own.complete(worker)
        broker.publish(COOK, Dish("last"))

        within { begun.await() }
        assertThat(worker.drain().getOrThrow().finished()).isOne()
    }

    @ParameterizedTest
    @ValueSource(booleans = [false, true])
    fun `a suspending middleware gives it a context, and cancels and outlasts it`(
        blocking: Boolean,
        broker: TestBroker,
    ) {
        val patient =
            suspendingMiddleware<Any> { delivery, next ->
                val outcome = withTimeoutOrNull(300) { withContext(CoroutineName("chef")) { next(delivery) } }
                seen.add("middleware ended")
                outcome ?: Handler.reject("out of patience")
            }
        val handler =
            suspendingHandler<Dish> {
                try {
                    awaitCancellation()
                } finally {
                    withContext(NonCancellable) { delay(20) }
                    seen.add("${currentCoroutineContext()[CoroutineName]?.name} ended")
                }
            }
        broker.start(worker(blocking).use(patient).handle(COOK, handler))
        broker.publish(COOK, Dish("soup"))

        assertThat(broker.awaitDeadLetter(COOK).reason()).isEqualTo("out of patience")
        assertThat(seen).containsExactly("chef ended", "middleware ended")
    }

    @Test
    fun `a middleware that changes the dispatcher goes around a batch with more messages than that has threads`(broker: TestBroker) {
        broker.client(CONTRACT).publishAll(List(100) { WASH.message(Dish("d$it")) })
        val elsewhere = suspendingMiddleware<Any> { delivery, next -> withContext(Dispatchers.IO) { next(delivery) } }
        val handler =
            suspendingBatchHandler<Dish> { batch ->
                batch.forEach { seen.add(it.payload().name) }
                Result.ok()
            }

        broker.start(worker().use(elsewhere).handleBatch(WASH, handler) { it.batch(100, Duration.ofSeconds(4)) })
        broker.awaitQuiet()

        assertThat(seen).hasSize(100)
    }

    @Test
    fun `a blocking middleware sees its result, and it sees that middleware's thread`(broker: TestBroker) {
        val tenant = ThreadLocal<String>()
        val builder =
            worker().use { delivery, next ->
                tenant.set("north")
                next.apply(delivery).also { seen.add("ok: ${it.isOk}") }.also { tenant.remove() }
            }
        broker.start(
            builder.handle(
                COOK,
                suspendingHandler {
                    delay(1)
                    seen.add(tenant.get())
                    Handler.reject("no")
                },
            ),
        )
        broker.publish(COOK, Dish("soup"))
        broker.awaitQuiet()

        assertThat(seen).containsExactly("north", "ok: false")
    }

    @ParameterizedTest
    @ValueSource(booleans = [false, true])
    fun `its span lasts until it ends, and goes with it and into what it publishes`(
        blocking: Boolean,
        broker: TestBroker,
    ) {
        val spans = InMemorySpanExporter.create()
        val tracing = SdkTracerProvider.builder().addSpanProcessor(SimpleSpanProcessor.create(spans)).build()
        val telemetry = Telemetry.of(OpenTelemetrySdk.builder().setTracerProvider(tracing).build())
        val client = broker.connect(telemetry.instrument(Client.builder(CONTRACT))).suspending()
        val handler =
            suspendingHandler<Dish> { delivery ->
                delay(50)
                withContext(Dispatchers.IO) {
                    seen.add(MDC.get("amqp.queue"))
                    client.publish(WASH, delivery.payload()).getOrThrow()
                }
                Handler.reject("it is burnt")
            }
        broker.start(telemetry.instrument(worker(blocking)).handle(COOK, handler))
        broker.publish(
            COOK
                .message(Dish("soup"))
                .messageId("soup-1")
                .encode()
                .getOrThrow(),
        )
        broker.awaitQuiet()

        val process = spans.finishedSpanItems.single { it.name.startsWith("process") }
        assertThat(process.endEpochNanos - process.startEpochNanos).isGreaterThan(TimeUnit.MILLISECONDS.toNanos(50))
        assertThat(process.status.description).contains("it is burnt")
        assertThat(spans.finishedSpanItems.single { it.name.endsWith("wash") }.parentSpanId).isEqualTo(process.spanId)
        assertThat(seen).containsExactly("cook")
        assertThat(broker.take("wash", 1).single().headers()).containsEntry("x-amqp-contract-caused-by", "soup-1")
    }

    @Test
    fun `its observation is current after a suspension, and is left on no thread`(broker: TestBroker) {
        val registry = ObservationRegistry.create().apply { observationConfig().observationHandler { true } }
        val handler =
            suspendingHandler<Dish> {
                delay(1)
                seen.add(withContext(Dispatchers.IO) { registry.currentObservation?.context?.name }.toString())
                Result.ok()
            }
        broker.start(ContractTracing.of(CONTRACT, registry).instrument(worker()).handle(COOK, handler))
        repeat(20) { broker.publish(COOK, Dish("soup")) }
        broker.awaitQuiet()

        assertThat(seen).hasSize(20).containsOnly("amqp.contract.observation.process")
        val left = within { List(50) { async(Dispatchers.IO) { registry.currentObservation ?: MDC.get("amqp.queue") } }.map { it.await() } }
        assertThat(left).containsOnlyNulls()
    }

    @Test
    fun `a publish that has to wait for room leaves its caller's thread free`(broker: TestBroker) {
        val client = broker.connect(Client.builder(CONTRACT).maxUnconfirmed(1)).suspending()

        within {
            val confirms = broker.faults().withholdConfirms()
            val publishes = List(3) { async { client.publish(WASH, Dish("d$it")) } }
            yield()
            assertThat(publishes).noneMatch { it.isCompleted }
            confirms.close()
            assertThat(publishes.map { it.await().isOk }).containsOnly(true)
        }
    }
}
