package io.github.amqpcontract.coroutines

import io.github.amqpcontract.Contract
import io.github.amqpcontract.Result
import io.github.amqpcontract.client.Client
import io.github.amqpcontract.spring.Once
import io.github.amqpcontract.springtest.AutoConfigureTestBroker
import io.github.amqpcontract.testkit.TestBroker
import io.github.amqpcontract.worker.ConsumeOptions
import io.github.amqpcontract.worker.Delivery
import io.github.amqpcontract.worker.Handles
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.delay
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import org.springframework.boot.test.context.SpringBootTest
import org.springframework.boot.test.context.runner.ApplicationContextRunner
import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.dao.OptimisticLockingFailureException
import org.springframework.transaction.annotation.EnableTransactionManagement
import org.springframework.transaction.annotation.Transactional
import java.lang.management.ManagementFactory
import java.sql.SQLException
import java.time.Duration
import java.util.concurrent.atomic.AtomicInteger

private const val AT_ONCE = 500

@SpringBootTest(classes = [SuspendingBeanCases.Restaurant::class, SuspendingBeanCases.Staff::class])
@AutoConfigureTestBroker
class SuspendingBeanCases {
    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @EnableTransactionManagement(proxyTargetClass = true)
    class Restaurant {
        @Bean
        fun contract(): Contract = Contract.of(Kitchen.COOK)
    }

    @Configuration(proxyBeanMethods = false)
    class Staff {
        @Bean
        fun cook() = Cook()
    }

    @Handles(Kitchen::class, only = ["COOK"])
    open class Cook {
        open val allBegun = CompletableDeferred<Unit>()
        open val cooked = AtomicInteger()
        private val begun = AtomicInteger()
        private val down = AtomicInteger(5)

        open suspend fun cook(delivery: Delivery<Dish>): Outcome {
            if (begun.incrementAndGet() == AT_ONCE) allBegun.complete(Unit)
            allBegun.await()
            if (delivery.payload().name == "d0" && delivery.attempt() == 1) throw OptimisticLockingFailureException("stale")
            if (delivery.payload().name == "d1" && down.getAndDecrement() > 0) throw SQLException("the database is down", "08006")
            cooked.incrementAndGet()
            return Result.ok()
        }

        open fun cookOptions(options: ConsumeOptions<Dish>): ConsumeOptions<Dish> = options.concurrency(AT_ONCE)

        /** It makes the bean a proxy. */
        @Transactional
        open fun takeStock() = Unit
    }

    @Test
    fun `a proxied bean's suspend function holds no thread, and outlasts a conflict and an outage`(
        broker: TestBroker,
        @Autowired client: Client,
        @Autowired cook: Cook,
    ) {
        val threads = ManagementFactory.getThreadMXBean().apply { resetPeakThreadCount() }
        val before = threads.threadCount

        client.publishAll(List(AT_ONCE) { Kitchen.COOK.message(Dish("d$it")) })
        broker.advance(Duration.ofMinutes(1))

        assertThat(cook.cooked).hasValue(AT_ONCE)
        assertThat(threads.peakThreadCount - before).isLessThan(AT_ONCE / 4)
    }

    open class InATransaction {
        @Transactional
        open suspend fun cook(delivery: Delivery<Dish>): Outcome = pause(delivery)
    }

    open class InTheInbox {
        @Once
        open suspend fun cook(delivery: Delivery<Dish>): Outcome = pause(delivery)
    }

    @Test
    fun `a transaction around a suspend function is refused at the start`(broker: TestBroker) {
        val runner =
            ApplicationContextRunner()
                .withUserConfiguration(Restaurant::class.java)
                .withPropertyValues("spring.rabbitmq.addresses=" + broker.uri())

        runner.withBean(InATransaction::class.java).run {
            assertThat(it.startupFailure).hasStackTraceContaining("InATransaction.cook is a suspend fun with @Transactional")
        }
        runner.withBean(InTheInbox::class.java).run {
            assertThat(it.startupFailure).hasStackTraceContaining("InTheInbox.cook is a suspend fun with @Once")
        }
    }
}

private suspend fun pause(delivery: Delivery<Dish>): Outcome {
    delay(delivery.attempt().toLong())
    return Result.ok()
}
