package io.github.amqpcontract.codec;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonPOJOBuilder;
import io.github.amqpcontract.codec.PlainPayloads.Item;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Positive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A type that is made in each way but a plain record's: by setters, a builder, a factory and data binding. */
final class ClassPayloads {
    static final String BODY = """
            {"sku":"A-1","count":2,"note":"n","tags":["a"],"built":{"holder":"Ann","cents":5,"inner":{"holder":"Bo",\
            "cents":6}},"made":[{"id":3,"note":"x","rank":4,"extra":{"a":[1,0.5,null]}}],"flat":{"id":"F",\
            "item_sku":"B","item_count":1,"item_cents":2,"item_gift":true,"item_grams":0.5},"more":{"b":1}}""";

    private ClassPayloads() {}

    static final class Bean {
        @NotBlank
        public String sku;

        private int count;
        public Optional<String> note;
        public @Nullable List<String> tags = List.of("none");
        public Built built;
        public List<Made> made;
        public @Nullable Flat flat;
        private final Map<String, Object> others = new LinkedHashMap<>();

        @Positive
        public int getCount() {
            return count;
        }

        public void setCount(int count) {
            if (count == 7) {
                throw new IllegalArgumentException("seven");
            }
            this.count = count;
        }

        @JsonAnySetter
        void put(String name, Object value) {
            others.put(name, value);
        }

        @JsonAnyGetter
        Map<String, Object> others() {
            return others;
        }
    }

    @JsonDeserialize(builder = Built.Builder.class)
    static final class Built {
        public final String holder;
        public final long cents;
        public final @Nullable Built inner;

        private Built(Builder from) {
            holder = Objects.requireNonNull(from.holder);
            cents = from.cents;
            inner = from.inner;
        }

        @JsonPOJOBuilder(withPrefix = "")
        static final class Builder {
            private String holder;
            private long cents;
            private Built inner;

            public Builder holder(String holder) {
                this.holder = holder;
                return this;
            }

            public Builder cents(long cents) {
                this.cents = cents;
                return this;
            }

            public Builder inner(Built inner) {
                this.inner = inner;
                return this;
            }

            Built build() {
                return new Built(this);
            }
        }
    }

    record Made(
            @JsonAlias("a") long id,
            Optional<String> note,
            @JsonProperty(defaultValue = "9") int rank,
            @Nullable Object extra) {}

    record Flat(String id, @JsonUnwrapped(prefix = "item_") Item item) {}
}
