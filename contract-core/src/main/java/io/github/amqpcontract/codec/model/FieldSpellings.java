package io.github.amqpcontract.codec.model;

/** Which names are spellings of one field. */
public final class FieldSpellings {
    private FieldSpellings() {}

    /** Drops letter case, and separators between words. One in front stays, since {@code _id} is not {@code id}. */
    public static String fold(String name) {
        StringBuilder folded = new StringBuilder(name.length());
        boolean inWords = false;
        for (int i = 0; i < name.length(); i++) {
            char next = name.charAt(i);
            boolean separator = next == '_' || next == '-';
            if (!separator || !inWords) {
                folded.append(Character.toLowerCase(next));
            }
            inWords |= !separator;
        }
        return folded.toString();
    }
}
