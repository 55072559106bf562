package io.github.amqpcontract.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.amqpcontract.Route;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The types that are generated from someone else's schemas take and refuse what the schemas do. */
class GenerateTypesTest {
    private static final String SCHEMAS = """
            asyncapi: 3.0.0
            channels:
              rules: {address: rules, messages: {m: {payload: {$ref: '#/components/schemas/Rules'}}}}
              pets: {address: pets, messages: {m: {payload: {$ref: '#/components/schemas/Pet'}}}}
              numbers: {address: numbers, messages: {numbers: {payload: {type: array, maxItems: 2, items: {type: [integer, 'null']}}}}}
              unions:
                address: unions
                messages:
                  choices:
                    payload:
                      properties:
                        tagged:
                          required: [id]
                          properties: {id: {type: integer}}
                          oneOf:
                            - {properties: {kind: {const: by-card}, last4: {type: string}}}
                            - {properties: {kind: {enum: [cash]}}}
                        deduced:
                          anyOf:
                            - {required: [iban], properties: {iban: {type: string}}}
                            - {required: [bic], properties: {bic: {type: string}}}
              headed:
                address: headed
                messages:
                  headed:
                    traits: [{headers: {required: [x-tenant], properties: {x-tenant: {type: string, minLength: 2}, x-death: {}}}}]
                    payload: {required: [tenant, note], properties: {tenant: {type: integer}, note: {type: [string, 'null']}}}
            components:
              schemas:
                Rules:
                  type: object
                  properties:
                    anywhere: {type: string, pattern: 'b+'}
                    either: {type: string, pattern: '^a|b$'}
                    spaced: {type: string, pattern: '^a\\s[\\s-]\\S.$'}
                    brief: {type: string, minLength: 2, maxLength: 3}
                    fives: {type: integer, multipleOf: 5}
                    price: {type: number, exclusiveMinimum: 0.5, multipleOf: 0.01}
                    count: {allOf: [{type: integer, minimum: 1, maximum: 9}, {maximum: 5}]}
                    level: {enum: [-1, 1]}
                    mode: {enum: ['', a-b, A_B, class]}
                    mail: {type: string, format: email}
                    tags: {type: array, uniqueItems: true, items: {type: string}}
                    stock: {type: object, propertyNames: {maxLength: 2}, additionalProperties: {type: integer}}
                    order_id: {type: string}
                    orderId: {type: integer}
                    class: {type: boolean, const: true}
                    hashCode: {type: string, format: date-time}
                    list: {type: object, properties: {next: {$ref: '#/components/schemas/Rules'}}}
                Pet: {type: object, discriminator: petType, required: [name], properties: {name: {type: string, default: Tom}, petType: {type: string}}}
                Cat: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {lives: {type: integer}}}]}
                Dog: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {petType: {const: hound}}}]}
            """;

    private static CompiledContract compiled;

    @BeforeAll
    static void generate(@TempDir Path folder) throws Exception {
        compiled = CompiledContract.of(folder, SCHEMAS);
        // The classes are loaded while their folder is there.
        assertThat(compiled.holder().getDeclaredClasses()).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RULES   | {"anywhere":"abc","either":"ax","price":0.51,"count":5,"level":-1,"mode":"","mail":"a@b.c"}
            RULES   | {"mode":"A_B","tags":["a","b"],"stock":{"ab":1},"order_id":"x","orderId":1,"class":true}
            RULES   | {"mode":"a-b","hashCode":"2030-01-31T09:30:00Z","list":{"next":{"mode":"class"}}}
            RULES   | {"price":12.5000,"fives":-15,"brief":"\\ud83d\\ude00\\ud83d\\ude00","spaced":"a\\u00a0\\ufeffb\\u0085"}
            PETS    | {"petType":"Cat","lives":9,"name":"Tom"}
            PETS    | {"petType":"hound","name":"Rex"}
            NUMBERS | [1,null]
            UNIONS  | {"tagged":{"kind":"by-card","last4":"1234","id":1},"deduced":{"bic":"X"}}
            UNIONS  | {"tagged":{"kind":"cash","id":1},"deduced":{"iban":"X"}}
            HEADED  | {"tenant":1,"note":null}
            """)
    void aValidMessageIsWrittenAsItWasRead(String route, String body) throws Exception {
        String written = compiled.reread(route, body, Map.of("x-tenant", "eu"));

        assertThat(written).doesNotStartWith("refused");
        assertThat(new ObjectMapper().readTree(written)).isEqualTo(new ObjectMapper().readTree(body));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RULES   | {"anywhere":"ac"}            | anywhere
            RULES   | {"either":"ba"}              | either
            RULES   | {"price":0.5}                | price
            RULES   | {"price":0.511}              | price
            RULES   | {"either":"cb\\n"}           | either
            RULES   | {"spaced":"a -\\u00a0b"}     | spaced
            RULES   | {"brief":"\\ud83d\\ude00"}   | brief
            RULES   | {"fives":7}                  | fives
            RULES   | {"count":6}                  | count
            RULES   | {"level":0}                  | level
            RULES   | {"mode":"other"}             | mode
            RULES   | {"mail":"nobody"}            | mail
            RULES   | {"tags":["a","a"]}           | tags
            RULES   | {"stock":{"abc":1}}          | stock
            RULES   | {"class":false}              | class
            RULES   | {"list":{"next":{"count":0}}} | list.next.count
            PETS    | {"petType":"Dog","name":"a"} | Dog
            PETS    | {"petType":"Cat"}            | name
            NUMBERS | [1,2,3]                      | size
            UNIONS  | {"tagged":{"kind":"cash"}}   | tagged.id
            HEADED  | {"tenant":1,"note":"a"}      | headers.x-tenant
            """)
    void anInvalidMessageIsRefusedAtItsPlace(String route, String body, String place) throws Exception {
        assertThat(compiled.reread(route, body, Map.of("x-tenant", "e")))
                .startsWith("refused")
                .contains(place);
    }

    @Test
    void textStaysTextWhateverItHolds(@TempDir Path folder) throws Exception {
        String text =
                "*/ static { System.exit(1); } /* \\u002a\\u002f \\\\u0022 \" $L $T {@code <b> &\r\n@param ü 😀 \u202e \u0000\\";
        String name = "a\"/$L\\u0022\\é";
        ObjectMapper json = new ObjectMapper();
        String document = """
                {"asyncapi": "3.0.0", "info": {"title": %1$s, "version": %1$s, "description": %1$s},
                 "channels": {%2$s: {"address": %2$s, "bindings": {"amqp": {"exchange": {"name": %2$s, "arguments": {%2$s: %1$s}}}},
                   "messages": {"m": {"name": %1$s, "payload": {"title": "String", "description": %1$s, "properties": {
                     %2$s: {"description": %1$s, "default": %1$s, "enum": [%1$s, "1", "?"]},
                     "p": {"type": "string", "pattern": "^\\"\\\\)$"}}}}}}},
                 "operations": {"o": {"action": "send", "summary": %1$s, "channel": {"$ref": %3$s}}}}
                """.formatted(
                        json.writeValueAsString(text),
                        json.writeValueAsString(name),
                        json.writeValueAsString("#/channels/" + name.replace("/", "~1")));

        CompiledContract awkward = CompiledContract.of(folder, document);

        Route<?> route = awkward.topology().routes().get(0);
        assertThat(route.summary()).contains(text);
        assertThat(route.routingKey()).isEqualTo(name);
        assertThat(route.exchange().arguments()).containsEntry(name, text);
        String body = json.writeValueAsString(Map.of(name, text));
        assertThat(json.readTree(awkward.reread("O", body, Map.of()))).isEqualTo(json.readTree(body));
    }
}
