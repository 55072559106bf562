package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.NameTransformer;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads an object as Jackson does, through a {@link FieldFilter}. */
final class FilteredObjectReader extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    private final transient FieldTables tables;
    private final transient @Nullable NameTransformer unwrapping;

    /** Made on first use, when Jackson has resolved the properties. A race at worst makes it twice. */
    private transient volatile @Nullable FieldTable table;

    FilteredObjectReader(JsonDeserializer<?> jacksons, FieldTables tables, @Nullable NameTransformer unwrapping) {
        super(jacksons);
        this.tables = tables;
        this.unwrapping = unwrapping;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new FilteredObjectReader(jacksons, tables, unwrapping);
    }

    @Override
    public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer names) {
        NameTransformer both = unwrapping == null ? names : NameTransformer.chainedTransformer(names, unwrapping);
        return new FilteredObjectReader(_delegatee.unwrappingDeserializer(names), tables, both);
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        JsonToken token = json.currentToken();
        boolean object =
                token == JsonToken.START_OBJECT || token == JsonToken.FIELD_NAME || token == JsonToken.END_OBJECT;
        if (!object || !(_delegatee instanceof BeanDeserializerBase bean)) {
            return super.deserialize(json, context);
        }
        FieldTable known = table;
        if (known == null) {
            known = tables.table(bean, context.getConfig(), unwrapping);
            table = known;
        }
        FieldFilter filter = FieldFilter.over(json, known, context);
        try {
            Object value = bean.deserialize(filter, context);
            filter.finish();
            return value;
        } catch (JsonMappingException e) {
            // Lombok's @NonNull, and checks like it, throw without saying that the field was missing.
            if (e.getCause() instanceof NullPointerException
                    && filter.hasEnded()
                    && !filter.missing().isEmpty()) {
                throw new InvalidPayloadException(filter.missing());
            }
            throw e;
        }
    }
}
