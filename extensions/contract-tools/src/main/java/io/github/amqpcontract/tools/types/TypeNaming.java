package io.github.amqpcontract.tools.types;

import java.util.Optional;

/**
 * What a type would like to be called.
 *
 * @param owner what to put before the name if that is taken
 * @param second what the place where it is used would call it
 * @param given whether the schema itself has the name, rather than the place where it is used
 */
record TypeNaming(String name, String owner, String second, boolean given) {
    static TypeNaming of(String name, String owner) {
        return new TypeNaming(JavaNames.type(name), owner, JavaNames.type(name), false);
    }

    TypeNaming unless(Optional<String> own) {
        return own.map(text -> new TypeNaming(
                        text.matches("[A-Z][a-zA-Z\\d]{0,60}") ? text : JavaNames.type(text), owner, name, true))
                .orElse(this);
    }

    /** For an element of a list: {@code lines} holds a {@code Line}. */
    TypeNaming singular() {
        String one = name.replaceFirst("(?<=..)ies$", "y").replaceFirst("(?<=ss|x|ch|sh)es$|(?<=..[^sui])s$", "");
        return of(one.equals(name) ? name + "Item" : one, owner);
    }
}
