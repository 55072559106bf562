package io.github.amqpcontract.worker.consume;

import io.github.amqpcontract.Encoded;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.List;

/** The messages that a drain handed back. Those in a temporary file are read as they are asked for, since all may not fit. */
final class HandedBackMessages extends AbstractList<Encoded> {
    private final List<StoredMessage> stored;

    HandedBackMessages(List<StoredMessage> stored) {
        this.stored = stored;
    }

    @Override
    public Encoded get(int index) {
        try {
            return stored.get(index).load();
        } catch (IOException diskFailed) {
            throw new UncheckedIOException(diskFailed);
        }
    }

    @Override
    public int size() {
        return stored.size();
    }
}
