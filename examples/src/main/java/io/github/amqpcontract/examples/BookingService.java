package io.github.amqpcontract.examples;

import static io.github.amqpcontract.examples.Bookings.BOOKING;
import static io.github.amqpcontract.examples.Bookings.CONTRACT;

import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.examples.Bookings.Booking;
import io.github.amqpcontract.jdbc.JdbcSchema;
import io.github.amqpcontract.jdbc.Outbox;
import io.github.amqpcontract.jdbc.OutboxDispatcher;
import io.github.amqpcontract.worker.Worker;
import io.github.amqpcontract.workflow.WorkflowRunner;
import java.util.UUID;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;

/** The service that runs the booking flow. Other services answer its commands. */
record BookingService(WorkflowRunner<Booking> bookings, Worker worker, OutboxDispatcher dispatcher)
        implements AutoCloseable {
    static BookingService start(DataSource dataSource, Client client, String uri) {
        JdbcSchema.migrate(dataSource).getOrThrow();
        OutboxDispatcher dispatcher =
                Outbox.of(dataSource).dispatcher(client).start().getOrThrow();
        WorkflowRunner<Booking> bookings =
                WorkflowRunner.of(BOOKING, dataSource).start().getOrThrow();
        Worker worker = bookings.addTo(Worker.builder(CONTRACT))
                .partial()
                .uri(uri)
                .start()
                .getOrThrow();
        return new BookingService(bookings, worker, dispatcher);
    }

    static DataSource inMemory() {
        return JdbcConnectionPool.create("jdbc:h2:mem:" + UUID.randomUUID(), "", "");
    }

    @Override
    public void close() {
        worker.close();
        bookings.close();
        dispatcher.close();
    }
}
