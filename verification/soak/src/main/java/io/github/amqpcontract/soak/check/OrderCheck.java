package io.github.amqpcontract.soak.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks that each reader did each key's jobs in the order of their numbers. Only a job's first handling counts, since
 * a fault may repeat earlier jobs. So do only confirmed jobs, since an ambiguous publish may arrive at any time.
 */
final class OrderCheck {
    private record Sequence(String queue, String key, String reader) {}

    private OrderCheck() {}

    /** The jobs that were done before an earlier job of their key. */
    static List<JobHistory> overtakers(RunHistory run) {
        Map<Sequence, Long> latest = new HashMap<>();
        List<JobHistory> early = new ArrayList<>();
        for (JobHistory job : run.jobs()) {
            if (job.wasConfirmed() && !job.key.equals(JobHistory.NONE)) {
                for (String reader : run.readers(job)) {
                    job.handledBy(reader).min().ifPresent(time -> {
                        if (time < latest.merge(new Sequence(job.queue, job.key, reader), time, Math::max)) {
                            early.add(job);
                        }
                    });
                }
            }
        }
        return early.stream().distinct().toList();
    }
}
