package io.github.amqpcontract.cli;

import io.github.amqpcontract.dlq.DeadLetterQueue;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on stderr, which appears with the first letter. */
final class LetterProgressBar implements DeadLetterQueue.Progress, AutoCloseable {
    private static final int WIDTH = 78;
    private static final int REDRAW_MILLIS = 200;

    private final Terminal terminal;
    private final boolean wanted;
    private @Nullable ProgressBar bar;

    LetterProgressBar(Terminal terminal, boolean wanted) {
        this.terminal = terminal;
        this.wanted = wanted;
    }

    @Override
    public void update(long done, long total) {
        if (wanted && bar == null) {
            bar = new ProgressBarBuilder()
                    .setTaskName("Letters")
                    .setInitialMax(total)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(REDRAW_MILLIS)
                    .setConsumer(new DelegatingProgressBarConsumer(terminal::redraw, WIDTH))
                    .build();
        }
        if (bar != null) {
            bar.stepTo(done);
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            terminal.complain("");
        }
    }
}
