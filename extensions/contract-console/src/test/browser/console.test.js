// These share one stage, since a broker takes some seconds to start. The first needs the letters that it begins with.
import './letters.js';
import './shop.js';
import './producers.js';
import './on-call.js';
