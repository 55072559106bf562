# shellcheck shell=bash disable=SC2154 # root is set by ./run
# Checks the web console's scripts, and tests its page in a browser. Sourced by ./run.

need_chromium() {
  CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
  if [ -z "$CHROMIUM" ]; then
    command -v apt-get >/dev/null || fail "There is no Chromium on the PATH. Install it or Chrome, and set CHROMIUM to its path."
    apt_install chromium
    CHROMIUM=$(command -v chromium)
  fi
  export CHROMIUM
}

test_console() {
  need_local_broker
  need_node
  need_chromium
  cd "$root/extensions/contract-console" || exit
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --ignore-scripts
  npm run --silent check
  maven -q -pl extensions/contract-console,examples -am test-compile dependency:build-classpath \
    -Dmdep.outputFile=target/test-classpath
  JAVA="${JAVA_HOME:+$JAVA_HOME/bin/}java" npm test --silent
}
