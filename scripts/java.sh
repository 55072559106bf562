# shellcheck shell=bash disable=SC2154 # root is set by ./run
# Builds and runs the project's Java programs. Sourced by ./run.

maven() {
  command -v mvn >/dev/null || fail "Maven is not on the PATH. Install it, and a JDK 17 or later."
  (cd "$root" && mvn -B --no-transfer-progress "$@")
}

# build MODULE: compiles it unless nothing has changed, and lists its dependencies in target/classpath.
# Says nothing on stdout, which belongs to the program.
build() {
  local stamp="$root/$1/target/classpath.built"
  if [ -f "$stamp" ] && [ -z "$(changed_since "$stamp")" ]; then
    return
  fi
  say "Building $1..."
  maven -q -pl "$1" -am compile org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile=target/classpath >&2
  touch "$stamp"
}

# Folders count too, as a deleted source shows only in its folder's time.
changed_since() {
  find "$root" \( -name target -o -name node_modules -o -path "$root/.*" \) -prune -o \
    \( -name pom.xml -o -path '*/src/main/*' \) -newer "$1" -print
}

# run_main MODULE CLASS [ARGUMENTS]: builds the module and becomes that program. JAVA_OPTS go to its JVM.
run_main() {
  local module=$1 target="$root/$1/target"
  shift
  build "$module"
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" ${JAVA_OPTS:-} -cp "$target/classes:$(cat "$target/classpath")" "$@"
}

# run_cli [ARGUMENTS]: builds the runnable jar unless nothing has changed, and becomes it. The examples are built with
# it, so that there is a contract to try it on. Maven gets neither stdin nor stdout.
run_cli() {
  local target="$root/extensions/contract-cli/target"
  local stamp="$target/cli.built"
  if [ ! -f "$stamp" ] || [ -n "$(changed_since "$stamp")" ]; then
    say "Building the command line..."
    maven -q -pl extensions/contract-cli,examples -am package -Dmaven.test.skip -Dmaven.source.skip </dev/null >&2 || exit 2
    cp "$target"/contract-cli-*-all.jar "$target/amqp-contract.jar"
    touch "$stamp"
  fi
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" ${JAVA_OPTS:-} -jar "$target/amqp-contract.jar" "$@"
}
