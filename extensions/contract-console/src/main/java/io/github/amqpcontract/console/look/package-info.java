/** What the console looks at only now and then, and only while a page asks. */
@NullMarked
package io.github.amqpcontract.console.look;

import org.jspecify.annotations.NullMarked;
