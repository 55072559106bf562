package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.amqpcontract.Contract;
import io.github.amqpcontract.client.Client;
import io.github.amqpcontract.testkit.AmqpTest;
import io.github.amqpcontract.testkit.TestBroker;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/** Starts an application in a class loader that really lacks some jars. A filtered one only deceives the conditions. */
@AmqpTest
class MissingLibrariesTest {
    private static final String REGISTRY = "io.micrometer.core.instrument.simple.SimpleMeterRegistry";

    @ImportAutoConfiguration({
        AmqpContractAutoConfiguration.class,
        OutboxAutoConfiguration.class,
        ContractMetricsAutoConfiguration.class,
        ContractTracingAutoConfiguration.class
    })
    static class OurAutoConfigurations {}

    /** Publishes one order to the broker that it is given, with a meter registry if there is such a class. */
    public static class IsolatedPublisher implements Consumer<String> {
        @Override
        public void accept(String uri) {
            ClassLoader loader = getClass().getClassLoader();
            try (var context = new AnnotationConfigApplicationContext()) {
                context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource("test", Map.of("spring.rabbitmq.addresses", uri)));
                context.registerBean(Contract.class, () -> StoreContract.CONTRACT);
                boolean micrometer = ClassUtils.isPresent(REGISTRY, loader);
                if (micrometer) {
                    context.registerBean(ClassUtils.resolveClassName(REGISTRY, loader));
                }
                context.register(OurAutoConfigurations.class);
                context.refresh();

                assertThat(context.containsBean("amqpContractMetrics")).isEqualTo(micrometer);
                context.getBean(Client.class)
                        .publish(StoreContract.PLACED, new StoreContract.Order("A-1"))
                        .getOrThrow();
            }
        }
    }

    @Test
    void anApplicationWithoutMicrometerSendsWhatItSentBefore(TestBroker broker) throws Exception {
        publishWithout("micrometer-(core|registry|tracing|metrics)", broker);

        assertThat(broker.take("billing", 1).get(0).headers()).doesNotContainKeys("x-published-at", "traceparent");
    }

    @Test
    void springAmqpIsNotNeeded(TestBroker broker) throws Exception {
        publishWithout("spring-(amqp|rabbit)", broker);

        assertThat(broker.depth("billing")).isEqualTo(1);
    }

    @Test
    void theMetersDoNotNeedContractJdbc(TestBroker broker) throws Exception {
        publishWithout("contract-jdbc", broker);

        assertThat(broker.depth("billing")).isEqualTo(1);
    }

    @SuppressWarnings("unchecked") // the class is IsolatedPublisher
    private static void publishWithout(String jars, TestBroker broker) throws Exception {
        List<URL> kept = new ArrayList<>();
        String[] entries = System.getProperty("java.class.path").split(File.pathSeparator, -1);
        for (String entry : entries) {
            if (!entry.isEmpty() && !Pattern.compile(jars).matcher(entry).find()) {
                kept.add(Path.of(entry).toUri().toURL());
            }
        }
        assertThat(String.join(" ", entries)).containsPattern(jars);

        ClassLoader before = Thread.currentThread().getContextClassLoader();
        // Left open: the library's shared threads may yet load a class through it.
        var loader = new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        try {
            Object publisher = loader.loadClass(IsolatedPublisher.class.getName())
                    .getConstructor()
                    .newInstance();
            ((Consumer<String>) publisher).accept(broker.uri());
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
