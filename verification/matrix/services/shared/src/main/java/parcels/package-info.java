/** A user's service, which the matrix builds in many ways. */
@NullMarked
package parcels;

import org.jspecify.annotations.NullMarked;
