package io.github.amqpcontract.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.amqpcontract.console.message.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page and its scripts, from this module's resources. Immutable. */
final class PageFiles {
    record PageFile(String contentType, ByteBuffer content) {}

    private static final String FOLDER = "/io/github/amqpcontract/console/page/";
    private static final Pattern NAME = Pattern.compile("(?:[a-z-]+/){0,4}[a-z][a-z.-]*\\.(html|css|js|mjs|svg)");
    private static final Pattern IMPORT_MAP = Pattern.compile("(?s)<script type=\"importmap\">(.*?)</script>");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html",
            "css", "text/css",
            "js", "text/javascript",
            "mjs", "text/javascript",
            "svg", "image/svg+xml");

    private final String policy;

    PageFiles() throws IOException {
        // A browser reads every line ending as LF before it hashes a script.
        String page = UTF_8.decode(find("").orElseThrow().content).toString().replace("\r\n", "\n");
        String importMap =
                IMPORT_MAP.matcher(page).results().findFirst().orElseThrow().group(1);
        String hash = Base64.getEncoder().encodeToString(Sha256.start().digest(importMap.getBytes(UTF_8)));
        this.policy = "default-src 'none'; script-src 'self' 'sha256-" + hash + "'; style-src 'self'; img-src 'self';"
                + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                + " require-trusted-types-for 'script'; trusted-types 'none'";
    }

    /** Allows our own files and the page's import map, and no way of turning text into markup. */
    String contentSecurityPolicy() {
        return policy;
    }

    Optional<PageFile> find(String path) throws IOException {
        Matcher name = NAME.matcher(path.isEmpty() ? "index.html" : path);
        if (!name.matches()) {
            return Optional.empty();
        }
        try (InputStream in = PageFiles.class.getResourceAsStream(FOLDER + name.group())) {
            return in == null
                    ? Optional.empty()
                    : Optional.of(new PageFile(
                            TYPES.get(name.group(1)) + "; charset=utf-8", ByteBuffer.wrap(in.readAllBytes())));
        }
    }
}
