package io.github.amqpcontract.jdbc.sql;

import java.util.List;

/**
 * What names a message's row in the inbox. All of it is escaped already.
 *
 * @param otherSources names that it is not recorded under, but whose records of this id count for it too
 */
public record InboxKey(String source, String id, List<String> otherSources) {}
