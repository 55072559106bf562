package io.github.amqpcontract.console.letters;

/**
 * Which letters a page is about. An empty text sets no condition.
 *
 * @param queue the queue on which they failed, or their dead-letter queue
 * @param to the first millisecond that is too late
 */
public record LetterFilter(String text, String queue, String group, long from, long to) {
    /** Whether a letter that holds the text meets all the rest. */
    public boolean takes(IndexedLetter letter) {
        return isOfQueue(letter) && isInGroup(letter) && isInTime(letter);
    }

    boolean isOfQueue(IndexedLetter letter) {
        return queue.isEmpty() || queue.equals(letter.group().queue()) || queue.equals(letter.deadLetterQueue());
    }

    boolean isInGroup(IndexedLetter letter) {
        return group.isEmpty() || group.equals(letter.group().id());
    }

    boolean isInTime(IndexedLetter letter) {
        return letter.time() >= from && (to == Long.MAX_VALUE || letter.time() < to);
    }
}
