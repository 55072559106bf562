package io.github.amqpcontract.console.message;

/**
 * A message as someone typed it.
 *
 * @param body in a {@link BodyForm}
 * @param headers a JSON object of the schema's typed headers, or blank
 * @param properties a JSON object of the content type and encoding, or blank to leave them alone
 */
public record MessageDraft(String body, String headers, String properties) {}
