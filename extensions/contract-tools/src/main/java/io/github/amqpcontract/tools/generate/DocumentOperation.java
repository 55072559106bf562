package io.github.amqpcontract.tools.generate;

import io.github.amqpcontract.tools.input.DocumentNode;
import io.github.amqpcontract.tools.types.MessageSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * An operation of AsyncAPI 3 or 2, seen from the application that the document describes.
 *
 * @param keys the routing keys that its AMQP binding names
 * @param reply absent unless it has one
 */
record DocumentOperation(
        DocumentNode node,
        RoutePlan.Wording wording,
        boolean sends,
        DocumentChannel channel,
        List<MessageSchema> messages,
        List<String> keys,
        DocumentNode reply) {

    /** A channel that has messages and no operation counts as one that is sent to. */
    static List<DocumentOperation> all(DocumentNode document, List<DocumentChannel> channels) {
        List<DocumentOperation> operations = new ArrayList<>();
        for (DocumentChannel channel : channels) {
            // In version 2 the words are the other side's: what others publish, the application receives.
            for (String verb : List.of("subscribe", "publish")) {
                DocumentNode node = channel.node().at(verb);
                if (node.exists()) {
                    DocumentNode message = node.at("message");
                    List<DocumentNode> messages = message.child("oneOf").exists()
                            ? message.child("oneOf").children()
                            : message.exists() ? List.of(message) : List.of();
                    String name = node.child("operationId")
                            .text()
                            .orElse((verb.equals("publish") ? "handle " : "") + channel.id());
                    operations.add(of(node, name, verb.equals("subscribe"), channel, messages, document));
                }
            }
        }
        for (DocumentNode written : document.at("operations").children()) {
            DocumentNode node = written.resolved();
            String action = node.child("action").json().asText();
            if (!action.matches("send|receive")) {
                throw node.child("action").unreadable("must be send or receive.");
            }
            DocumentNode target = node.at("channel");
            if (!target.json().isObject()) {
                throw target.unreadable("must refer to a channel.");
            }
            DocumentChannel channel = channels.stream()
                    .filter(known -> known.node().isSame(target))
                    .findFirst()
                    .orElseGet(() -> DocumentChannel.of(target, document));
            operations.add(of(node, written.key(), action.equals("send"), channel, messages(node, target), document));
        }
        List<DocumentNode> used = operations.stream()
                .flatMap(operation -> Stream.of(operation.channel.node(), operation.reply.at("channel")))
                .toList();
        for (DocumentChannel channel : channels) {
            List<DocumentNode> messages = channel.node().at("messages").children();
            if (!messages.isEmpty() && used.stream().noneMatch(channel.node()::isSame)) {
                operations.add(of(channel.node(), channel.id(), true, channel, messages, document));
            }
        }
        return operations;
    }

    private static List<DocumentNode> messages(DocumentNode user, DocumentNode channel) {
        List<DocumentNode> own = user.at("messages").children();
        return own.isEmpty() ? channel.at("messages").children() : own;
    }

    private static DocumentOperation of(
            DocumentNode node,
            String name,
            boolean sends,
            DocumentChannel channel,
            List<DocumentNode> messages,
            DocumentNode document) {
        List<String> keys = MessageSchema.withTraits(node, document).stream()
                .map(layer -> layer.at("bindings", "amqp", "cc"))
                .filter(DocumentNode::exists)
                .limit(1)
                .flatMap(list -> list.children().stream())
                .flatMap(key -> key.text().stream())
                .toList();
        return new DocumentOperation(
                node,
                RoutePlan.Wording.of(name.replaceFirst("^.+_(?:send|receive|publish|subscribe)_(?=.)", ""), node),
                sends,
                channel,
                messages.stream()
                        .map(message -> MessageSchema.of(message, name, document))
                        .toList(),
                keys,
                node.at("reply"));
    }

    List<MessageSchema> replies(DocumentNode document) {
        return messages(reply, reply.at("channel")).stream()
                .map(message -> MessageSchema.of(message, wording.name() + " reply", document))
                .toList();
    }

    boolean isCorrelated() {
        return !messages.isEmpty() && messages.stream().allMatch(MessageSchema::correlated);
    }
}
