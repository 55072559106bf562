package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.bench.measure.BenchEnvironment;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.amqp.support.converter.MessageConverter;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.modulith.events.EventExternalizationConfiguration;
import org.springframework.modulith.events.RoutingTarget;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Modulith's externalized events, over JDBC and with its defaults. It does not wait for the broker's confirm. */
public final class ModulithPeer implements OutboxPeer {
    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Shop {
        /** In place of Modulith's own set-up of the converter, which does not link with this release of Spring Boot. */
        @Bean
        MessageConverter json() {
            return SpringAmqpPeer.JSON;
        }

        @Bean
        EventExternalizationConfiguration ordersGoOut() {
            OrderWorkload shop = OrderWorkload.QUORUM;
            return EventExternalizationConfiguration.externalizing()
                    .selectByType(Order.class)
                    .routeAll(order -> RoutingTarget.forTarget(shop.exchange()).andKey(shop.key()))
                    .build();
        }
    }

    private final DataSource pool;
    private final ConfigurableApplicationContext application;
    private final TransactionTemplate transactions;

    public ModulithPeer(BenchEnvironment bench, ShopDatabase database) throws SQLException {
        database.execute("DROP TABLE IF EXISTS " + (database.isMySql() ? "EVENT_PUBLICATION" : "event_publication"));
        pool = new DelegatingDataSource(database.pool()); // The context would close the pool itself.
        application = BootApplication.start(
                bench,
                Shop.class,
                "amqpcontract|micrometer|Jackson2|RabbitJackson",
                context -> context.registerBean(DataSource.class, () -> pool),
                "spring.modulith.events.jdbc.schema-initialization.enabled=true");
        transactions = application.getBean(TransactionTemplate.class);
    }

    @Override
    public void place(Order order) {
        transactions.executeWithoutResult(status -> {
            try {
                ShopDatabase.insertOrder(DataSourceUtils.getConnection(pool), order);
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
            application.publishEvent(order);
        });
    }

    @Override
    public void close() {
        application.close();
    }
}
