package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.NameTransformer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Stands in for Jackson's reader of a class, and gives each JSON object to a {@link FieldReader}. */
final class ObjectBinding extends DelegatingDeserializer {
    private final transient FieldTables tables;
    private final transient @Nullable NameTransformer unwrapping;

    /** Made on first use, when Jackson has resolved the properties. A race at worst makes it twice. */
    private transient volatile @Nullable FieldReader fields;

    ObjectBinding(JsonDeserializer<?> jacksons, FieldTables tables, @Nullable NameTransformer unwrapping) {
        super(jacksons);
        this.tables = tables;
        this.unwrapping = unwrapping;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new ObjectBinding(jacksons, tables, unwrapping);
    }

    @Override
    public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer names) {
        NameTransformer both = unwrapping == null ? names : NameTransformer.chainedTransformer(names, unwrapping);
        return new ObjectBinding(_delegatee.unwrappingDeserializer(names), tables, both);
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        JsonToken token = json.currentToken();
        boolean object =
                token == JsonToken.START_OBJECT || token == JsonToken.FIELD_NAME || token == JsonToken.END_OBJECT;
        return object && _delegatee instanceof BeanDeserializerBase
                ? readFields(json, context)
                : super.deserialize(json, context);
    }

    @Nullable
    Object readFields(JsonParser json, DeserializationContext context) throws IOException {
        FieldReader known = fields;
        if (known == null) {
            BeanDeserializerBase bean = (BeanDeserializerBase) _delegatee;
            FieldTable table = tables.table(bean, context.getConfig(), unwrapping);
            known = new FieldReader(
                    table, unwrapping == null ? JacksonBean.assembly(bean, table, context) : new BufferAssembly(bean));
            fields = known;
        }
        return known.read(json, context);
    }
}
