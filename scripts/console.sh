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

# The tests publish with Python's own client for RabbitMQ.
need_pika() {
  local conda="$root/.tools/pika"
  for PYTHON in "$conda/bin/python" python3 /usr/bin/python3; do
    export PYTHON
    ! "$PYTHON" -c 'import pika' 2>/dev/null || return 0
  done
  case $(package_route) in
    conda) conda_install "$conda" pika && PYTHON="$conda/bin/python" ;;
    apt) apt_install python3-pika ;;
    *) fail "Python 3 with pika is not on the PATH. Install pika with pip." ;;
  esac
}

test_console() {
  need_local_broker
  need_node
  need_chromium
  need_pika
  cd "$root/extensions/contract-console" || exit
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --ignore-scripts
  npm run --silent check
  maven -q -pl extensions/contract-console,examples -am test -Dtest=ConsoleClusterCases dependency:build-classpath \
    -Dmdep.outputFile=target/test-classpath
  JAVA="${JAVA_HOME:+$JAVA_HOME/bin/}java" npm test --silent
}
