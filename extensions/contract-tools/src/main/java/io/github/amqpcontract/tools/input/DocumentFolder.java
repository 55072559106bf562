package io.github.amqpcontract.tools.input;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.amqpcontract.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The files of one document. Nothing outside the first one's folder is read, and no URL. For one thread. */
public final class DocumentFolder {
    private static final int MAX_BYTES = 8 << 20;
    private static final int MAX_FILES = 1_000;

    private static final int MAX_NESTING = 16;
    /** Bounds the work that references can multiply. */
    private static final int MAX_STEPS = 20_000_000;

    private static final Path NO_FILE = Path.of("");

    private final Path main;
    private final Path folder;
    private final Map<Path, DocumentNode> files = new HashMap<>();
    private int bytes;
    private int steps;
    private int nesting;

    private DocumentFolder(Path main, Path folder) {
        this.main = main;
        this.folder = folder;
    }

    public static DocumentNode open(Path document) {
        try {
            Path real = document.toRealPath();
            return new DocumentFolder(real, Objects.requireNonNullElse(real.getParent(), real))
                    .load(real, document.toString());
        } catch (NoSuchFileException e) {
            throw new UnreadableDocument(document.toString(), "does not exist.");
        } catch (IOException e) {
            throw new UnreadableDocument(document.toString(), "cannot be read: " + e);
        }
    }

    /** A document that is parsed already. Its references to other files lead nowhere, and are no mistake. */
    public static DocumentNode alone(JsonNode document) {
        DocumentFolder folder = new DocumentFolder(NO_FILE, NO_FILE);
        DocumentNode root = new DocumentNode(folder, NO_FILE, null, "", document);
        folder.files.put(NO_FILE, root);
        return root;
    }

    boolean follows(String reference) {
        return reference.startsWith("#") || !main.equals(NO_FILE);
    }

    /** The root of the file that a reference names. */
    DocumentNode file(DocumentNode from, Path holder, String relative) {
        if (relative.isEmpty()) {
            return Objects.requireNonNull(files.get(holder));
        }
        String outside = "refers to " + relative + ", which is outside the document's folder. Copy it there.";
        try {
            Path named = holder.resolveSibling(relative).normalize();
            // The name is judged first, so that an answer says nothing of what exists elsewhere. Then its links are.
            if (relative.matches("(?s)[A-Za-z][\\w+.-]*:.*")
                    || !named.startsWith(folder)
                    || !named.toRealPath().startsWith(folder)) {
                throw from.unreadable(outside);
            }
            Path real = named.toRealPath();
            return files.containsKey(real) ? Objects.requireNonNull(files.get(real)) : load(real, label(real));
        } catch (IOException | InvalidPathException e) {
            throw from.unreadable("refers to " + relative + ", which does not exist or cannot be read.");
        }
    }

    private static <T> T require(String name, Result<T, String> result) {
        if (result instanceof Result.Err<T, String> refused) {
            throw new UnreadableDocument(name, refused.error());
        }
        return result.getOrThrow();
    }

    private DocumentNode load(Path file, String name) {
        if (!Files.isRegularFile(file)) {
            throw new UnreadableDocument(name, "is not a file.");
        }
        byte[] content = require(name, DocumentParser.bytes(file, MAX_BYTES - bytes));
        bytes += content.length;
        if (bytes > MAX_BYTES || files.size() >= MAX_FILES) {
            throw new UnreadableDocument(
                    name,
                    "takes the document over the limit of " + (MAX_BYTES >> 20) + " MiB in " + MAX_FILES + " files.");
        }
        DocumentNode root =
                new DocumentNode(this, file, null, label(file), require(name, DocumentParser.parse(content)));
        files.put(file, root);
        return root;
    }

    private String label(Path file) {
        return file.equals(main) ? "" : folder.relativize(file).toString().replace('\\', '/');
    }

    /** Follows a reference that is met while another is followed. */
    DocumentNode nested(DocumentNode origin, Supplier<DocumentNode> following) {
        if (++nesting > MAX_NESTING) {
            throw origin.unreadable("starts a cycle of references.");
        }
        DocumentNode found = following.get();
        nesting--;
        return found;
    }

    void step(DocumentNode at) {
        if (++steps > MAX_STEPS) {
            throw at.unreadable(
                    "is where reading stopped: the document's references multiply beyond any real contract.");
        }
    }
}
