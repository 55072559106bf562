package io.github.amqpcontract.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PropertyMetadataTest {
    @Test
    void everyPropertyIsDescribedForEditorsAndInTheManual() throws Exception {
        JsonNode properties = new ObjectMapper()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json")
                        .toFile())
                .get("properties");
        String manual = Files.readString(Path.of("../../docs/spring-boot.md"));

        assertThat(properties.findValuesAsText("name"))
                .contains(
                        "amqp-contract.worker.drain-timeout",
                        "spring.rabbitmq.ssl.bundle",
                        "management.health.amqpcontract.enabled");
        assertThat(properties).allSatisfy(property -> {
            String name = property.get("name").asText();
            assertThat(property.path("description").asText()).as(name).isNotBlank();
            assertThat(manual).contains(name.replaceFirst("^(spring.rabbitmq(.ssl)?|amqp-contract)\\.", ""));
        });
    }
}
