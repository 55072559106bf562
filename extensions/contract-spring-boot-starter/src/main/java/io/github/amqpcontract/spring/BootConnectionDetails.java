package io.github.amqpcontract.spring;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.boot.autoconfigure.service.connection.ConnectionDetails;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/**
 * Where a {@code @ServiceConnection}, Docker Compose or a bean of the application's says that the broker is. Spring Boot's
 * {@code RabbitConnectionDetails} has stood in three packages, so it is found by its name and read as a bean.
 */
record BootConnectionDetails(
        List<String> addresses,
        @Nullable String username,
        @Nullable String password,
        @Nullable String virtualHost,
        @Nullable SslBundle sslBundle) {
    private static final Pattern BOOTS = Pattern.compile("org\\.springframework\\.boot\\..*\\.RabbitConnectionDetails");

    /** What the details of our own container factory give. */
    interface Provided extends ConnectionDetails {
        BootConnectionDetails details();
    }

    static Optional<BootConnectionDetails> find(ApplicationContext context) {
        List<Object> beans = Stream.of(context.getBeanNamesForType(ConnectionDetails.class))
                .filter(name -> isForRabbit(context.getType(name)))
                .map(context::getBean)
                // That one only repeats the properties.
                .filter(bean -> !bean.getClass().getSimpleName().equals("PropertiesRabbitConnectionDetails"))
                .toList();
        return beans.stream().findFirst().map(bean -> bean instanceof Provided ours ? ours.details() : read(bean));
    }

    private static boolean isForRabbit(@Nullable Class<?> type) {
        return type != null
                && (Provided.class.isAssignableFrom(type)
                        || ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                                .anyMatch(each -> BOOTS.matcher(each.getName()).matches()));
    }

    private static BootConnectionDetails read(Object bean) {
        BeanWrapper details = PropertyAccessorFactory.forBeanPropertyAccess(bean);
        List<?> addresses = (List<?>) Objects.requireNonNull(details.getPropertyValue("addresses"));
        return new BootConnectionDetails(
                addresses.stream()
                        .map(DirectFieldAccessor::new)
                        .map(address -> address(
                                String.valueOf(address.getPropertyValue("host")), address.getPropertyValue("port")))
                        .toList(),
                (String) details.getPropertyValue("username"),
                (String) details.getPropertyValue("password"),
                (String) details.getPropertyValue("virtualHost"),
                (SslBundle) details.getPropertyValue("sslBundle"));
    }

    static String address(String host, @Nullable Object port) {
        return RabbitAddresses.bracketed(host) + ":" + port;
    }

    /** The settings with this broker in place of theirs. As in Spring Boot, a login that is not given is the default one. */
    RabbitSettings applyTo(RabbitSettings settings) {
        String scheme = sslBundle == null ? "" : "amqps://";
        return new RabbitSettings(
                settings.host(),
                settings.port(),
                Objects.requireNonNullElse(username, "guest"),
                Objects.requireNonNullElse(password, "guest"),
                Objects.requireNonNullElse(virtualHost, "/"),
                addresses.stream().map(address -> scheme + address).toList(),
                settings.requestedHeartbeat(),
                settings.connectionTimeout(),
                settings.ssl());
    }

    @Override
    public String toString() {
        return "BootConnectionDetails" + addresses;
    }
}
