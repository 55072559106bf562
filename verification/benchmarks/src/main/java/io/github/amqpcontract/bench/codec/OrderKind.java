package io.github.amqpcontract.bench.codec;

import io.github.amqpcontract.bench.peers.Order;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.UUID;

/** A kind of type, with the JSON of an order of that kind. */
public enum OrderKind {
    RECORD("a plain record", Order.class.getName()),
    VARIED("a plain record with times, ids and maps", OrderTypes.Varied.class.getName()),
    ANNOTATED("an annotated record", OrderTypes.Annotated.class.getName()),
    BEAN("a bean", OrderTypes.Bean.class.getName()),
    LOMBOK("a Lombok builder", OrderTypes.Built.class.getName()),
    KOTLIN("a Kotlin data class", OrderKind.class.getPackageName() + ".KotlinOrder"),
    SEALED("a sealed type", OrderTypes.Change.class.getName());

    public final String title;
    public final String className;

    OrderKind(String title, String className) {
        this.title = title;
        this.className = className;
    }

    public boolean isPlainRecord() {
        return this == RECORD || this == VARIED;
    }

    /** An order of three lines, or of as many as make 64 KiB. */
    public byte[] body(boolean large) {
        StringJoiner lines = new StringJoiner(",");
        for (int i = 0; large ? lines.length() < (64 << 10) - 100 : i < 3; i++) {
            lines.add(line(i));
        }
        return """
                {%s"serial":1000001,"customer":"customer-00421","currency":"EUR","total":123.45,"lines":[%s]}""".formatted(this == SEALED ? "\"type\":\"Placed\"," : "", lines)
                .getBytes(StandardCharsets.UTF_8);
    }

    private String line(int i) {
        if (this != VARIED) {
            return """
                    {%s"sku":"SKU-%d","quantity":%d,"cents":%d}""".formatted(this == SEALED ? "\"type\":\"Goods\"," : "", 1_000 + i, 1 + i % 9, 1_250 + i);
        }
        return """
                {"sku":"SKU-%d","id":"%s","due":"%s","state":"OPEN","grams":%d.25,"gift":false,%s\
                "tags":["glass","fragile"],"stock":{"Köln":%d}}""".formatted(
                        1_000 + i,
                        new UUID(31L * i, ~i),
                        Instant.ofEpochMilli(1_900_000_000_123L + 1_000L * i),
                        i,
                        i % 3 == 0 ? "\"note\":\"leave it at the door\"," : "",
                        i);
    }
}
