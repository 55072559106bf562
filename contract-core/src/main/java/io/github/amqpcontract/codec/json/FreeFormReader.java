package io.github.amqpcontract.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import io.github.amqpcontract.codec.issue.InvalidPayloadException;
import io.github.amqpcontract.codec.model.ValueLimits;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;

/** Reads an {@code Object} or a {@code JsonNode}. A fraction is a double unless that would change it, and else a decimal. */
final class FreeFormReader extends DelegatingDeserializer {
    FreeFormReader(JsonDeserializer<?> jacksons) {
        super(jacksons);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
        return new FreeFormReader(jacksons);
    }

    @Override
    public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
        boolean mayHaveFractions = !json.currentToken().isScalarValue() || json.hasToken(JsonToken.VALUE_NUMBER_FLOAT);
        try {
            return super.deserialize(
                    mayHaveFractions && !(json instanceof ExactFractions) ? new ExactFractions(json) : json, context);
        } catch (NumberFormatException e) {
            throw new InvalidPayloadException("", ValueLimits.HUGE);
        }
    }

    private static final class ExactFractions extends JsonParserDelegate {
        /** A double holds any 15 digits. */
        private static final int SURELY_EXACT = 15;

        private static final int LONGEST_DOUBLE = 17;

        ExactFractions(JsonParser json) {
            super(json);
        }

        /** Whether the number is still text, rather than a value of some type that was put in a buffer. */
        private boolean isUntypedFraction() throws IOException {
            return hasToken(JsonToken.VALUE_NUMBER_FLOAT) && delegate.getNumberTypeFP() == NumberTypeFP.UNKNOWN;
        }

        private boolean fitsDouble() throws IOException {
            String text = delegate.getText();
            if (text.length() <= SURELY_EXACT && text.indexOf('e') < 0 && text.indexOf('E') < 0) {
                return true;
            }
            double nearest = Double.parseDouble(text);
            BigDecimal exact = new BigDecimal(text);
            // Other languages print the same double with other digits than Java does, but never with more than 17.
            return Double.isFinite(nearest)
                    && (BigDecimal.valueOf(nearest).compareTo(exact) == 0
                            || (exact.precision() <= LONGEST_DOUBLE
                                    && new BigDecimal(nearest)
                                                    .round(new MathContext(exact.precision()))
                                                    .compareTo(exact)
                                            == 0));
        }

        @Override
        public NumberTypeFP getNumberTypeFP() throws IOException {
            return !isUntypedFraction()
                    ? delegate.getNumberTypeFP()
                    : fitsDouble() ? NumberTypeFP.DOUBLE64 : NumberTypeFP.BIG_DECIMAL;
        }

        @Override
        public NumberType getNumberType() throws IOException {
            return !isUntypedFraction()
                    ? delegate.getNumberType()
                    : fitsDouble() ? NumberType.DOUBLE : NumberType.BIG_DECIMAL;
        }

        @Override
        public Number getNumberValue() throws IOException {
            if (!isUntypedFraction()) {
                return delegate.getNumberValue();
            }
            return fitsDouble() ? (Number) Double.valueOf(delegate.getText()) : delegate.getDecimalValue();
        }
    }
}
