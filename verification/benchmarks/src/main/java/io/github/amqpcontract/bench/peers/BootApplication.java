package io.github.amqpcontract.bench.peers;

import io.github.amqpcontract.bench.measure.BenchEnvironment;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Starts Spring Boot applications that see only a part of this module's crowded class path. */
final class BootApplication {
    private BootApplication() {}

    /**
     * @param unwanted matches the names of the auto-configurations to leave out
     * @param beans adds beans that exist already
     */
    static ConfigurableApplicationContext start(
            BenchEnvironment bench,
            Class<?> configuration,
            String unwanted,
            Consumer<GenericApplicationContext> beans,
            String... properties) {
        Pattern excluded = Pattern.compile(unwanted);
        String exclusions = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> excluded.matcher(name).find())
                .collect(Collectors.joining(","));
        ApplicationContextInitializer<GenericApplicationContext> initializer = beans::accept;
        return new SpringApplicationBuilder(configuration)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .initializers(initializer)
                .properties("spring.rabbitmq.addresses=" + bench.uri(), "spring.autoconfigure.exclude=" + exclusions)
                .properties(properties)
                .run();
    }
}
