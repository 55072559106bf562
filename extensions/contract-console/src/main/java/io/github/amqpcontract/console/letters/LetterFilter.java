package io.github.amqpcontract.console.letters;

/**
 * Which letters a page is about. An empty text sets no condition.
 *
 * @param queue the queue on which they failed, or their dead-letter queue
 * @param to the first millisecond that is too late
 */
public record LetterFilter(String text, String queue, String group, long from, long to) {
    boolean isOfQueue(IndexedLetter letter) {
        LetterGroup.GroupKey key = letter.group().key();
        return queue.isEmpty() || queue.equals(key.queue()) || queue.equals(key.deadLetterQueue());
    }

    public boolean isInGroup(IndexedLetter letter) {
        return group.isEmpty() || group.equals(letter.group().id());
    }

    public boolean isInTime(IndexedLetter letter) {
        return letter.time() >= from && (to == Long.MAX_VALUE || letter.time() < to);
    }
}
