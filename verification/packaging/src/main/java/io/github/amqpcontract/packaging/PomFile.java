package io.github.amqpcontract.packaging;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** A POM as it is written, with nothing inherited. */
record PomFile(Path file, Document xml) {
    private static final Pattern EXPORT = Pattern.compile("\\bexports\\s+[\\w.]+\\s*(;|to\\b)");

    static PomFile read(Path file) {
        try {
            return new PomFile(
                    file,
                    DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile()));
        } catch (IOException | SAXException | ParserConfigurationException unreadable) {
            throw new IllegalStateException("Cannot read " + file, unreadable);
        }
    }

    /** The POMs of a checkout that are published, its root's first. */
    static List<PomFile> published(Path checkout) {
        return tree(checkout)
                .filter(pom -> !pom.text("properties/maven.deploy.skip").equals("true"))
                .toList();
    }

    static Stream<PomFile> tree(Path folder) {
        PomFile pom = read(folder.resolve("pom.xml"));
        return Stream.concat(
                Stream.of(pom), pom.texts("modules/module").stream().flatMap(module -> tree(folder.resolve(module))));
    }

    String artifactId() {
        return text("artifactId");
    }

    String version() {
        return text("version").isEmpty() ? text("parent/version") : text("version");
    }

    boolean hasJar() {
        return !text("packaging").equals("pom");
    }

    /** Whether users compile against it, as they do not against a program or a plugin. */
    boolean isLibrary() {
        Path descriptor = file.resolveSibling("src/main/java/module-info.java");
        try {
            return Files.exists(descriptor)
                    && EXPORT.matcher(Files.readString(descriptor)).find();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    Path jar() {
        return file.resolveSibling("target").resolve(artifactId() + "-" + version() + ".jar");
    }

    /** Empty if there is no such element under {@code project}. */
    String text(String path) {
        return String.join("", texts(path));
    }

    List<String> texts(String path) {
        try {
            NodeList nodes = (NodeList)
                    XPathFactory.newInstance().newXPath().evaluate("/project/" + path, xml, XPathConstants.NODESET);
            return IntStream.range(0, nodes.getLength())
                    .mapToObj(index -> nodes.item(index).getTextContent().strip())
                    .toList();
        } catch (XPathExpressionException malformed) {
            throw new IllegalArgumentException(path, malformed);
        }
    }
}
