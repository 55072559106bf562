package io.github.amqpcontract.worker.stream;

import io.github.amqpcontract.worker.ConsumeOptions;
import java.util.OptionalLong;
import java.util.concurrent.Callable;

/** Where a user keeps a reader's progress. */
public record OffsetCheckpoint(Callable<OptionalLong> load, ConsumeOptions.OffsetWriter save) {}
