package io.github.amqpcontract.worker.telemetry;

import io.github.amqpcontract.Route;
import io.github.amqpcontract.client.Sending;
import io.github.amqpcontract.sensitive.SensitivePaths;
import io.github.amqpcontract.wire.Names;
import io.github.amqpcontract.worker.Delivery;

/**
 * Says which routing keys a span leaves out. A key can be made from the payload, and finding a sensitive value in it would mean
 * reading each body again. So a message that has any such value shows only a key that its route spells out.
 */
public final class SensitiveKeys {
    private SensitiveKeys() {}

    public static boolean isHidden(Sending message) {
        return message.route()
                .map(route -> !SensitivePaths.of(route.schema()).isEmpty()
                        && route.routingKey().contains("{"))
                .orElseGet(() -> message.headers().containsKey(Names.SENSITIVE));
    }

    public static boolean isHidden(Delivery<?> delivery) {
        Route<?> route = delivery.source().route();
        boolean sensitive = delivery.headers().containsKey(Names.SENSITIVE)
                || !SensitivePaths.of(delivery.source().schema()).isEmpty();
        return sensitive && !delivery.routingKey().equals(route.routingKey());
    }
}
