# shellcheck shell=bash disable=SC2154 # root is set by ./run
# Builds and runs the project's Java programs. Sourced by ./run.

maven() {
  command -v mvn >/dev/null || fail "Maven is not on the PATH. Install it, and a JDK 17 or later."
  (cd "$root" && mvn -B --no-transfer-progress "$@")
}

# Programs run from copies of our classes here, since Maven deletes and rewrites those in target while they run.
snapshots="$root/.tools/snapshots"

# build MODULE: compiles it unless nothing has changed, and writes the class path to run it on to target/classpath.built.
# Says nothing on stdout, which belongs to the program.
build() {
  local stamp="$root/$1/target/classpath.built"
  if [ -s "$stamp" ] && [ -d "$(cut -d: -f1 "$stamp")" ] && [ -z "$(changed_since "$stamp")" ]; then
    return
  fi
  say "Building $1..."
  maven -q -pl "$1" -am compile org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile=target/classpath >&2
  snapshot "$root/$1/target/classes:$(cat "$root/$1/target/classpath")" >"$stamp.new"
  mv "$stamp.new" "$stamp"
}

# snapshot CLASSPATH: copies the entries that this project builds, and prints the class path with the copies.
snapshot() {
  local folder entry entries copies=()
  mkdir -p "$snapshots"
  remove_unused_snapshots
  folder=$(mktemp -d "$snapshots/XXXXXX")
  IFS=: read -ra entries <<<"$1"
  for entry in "${entries[@]}"; do
    if [[ $entry = "$root"/*/target/* && -e $entry ]]; then
      cp -R "$entry" "$folder/${#copies[@]}-${entry##*/}"
      entry="$folder/${#copies[@]}-${entry##*/}"
    fi
    copies+=("$entry")
  done
  (IFS=: && printf '%s\n' "${copies[*]}")
}

# A running program has its snapshot in its command line. Without ps nothing is known, so all of them stay.
remove_unused_snapshots() {
  local running folder
  running=$(ps -A -ww -o args= 2>/dev/null) || return 0
  find "$snapshots" -mindepth 1 -maxdepth 1 -mmin +60 | while read -r folder; do
    [[ $running = *"$folder/"* ]] || rm -rf "$folder"
  done
}

# Folders count too, as a deleted source shows only in its folder's time.
changed_since() {
  find "$root" \( -name target -o -name node_modules -o -path "$root/.*" \) -prune -o \
    \( -name pom.xml -o -path '*/src/main/*' \) -newer "$1" -print
}

# run_main MODULE CLASS [ARGUMENTS]: builds the module and becomes that program. JAVA_OPTS go to its JVM.
run_main() {
  local module=$1
  shift
  build "$module"
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" ${JAVA_OPTS:-} -cp "$(cat "$root/$module/target/classpath.built")" "$@"
}

# run_cli [ARGUMENTS]: builds the runnable jar unless nothing has changed, and becomes it. The examples are built with
# it, so that there is a contract to try it on. Maven gets neither stdin nor stdout.
run_cli() {
  local target="$root/extensions/contract-cli/target"
  local stamp="$target/cli.built"
  if [ ! -f "$stamp" ] || [ -n "$(changed_since "$stamp")" ]; then
    say "Building the command line..."
    maven -q -pl extensions/contract-cli,examples -am package -Dmaven.test.skip -Dmaven.source.skip </dev/null >&2 || exit 2
    # A rename, so that a console that is running keeps the jar that it has open.
    cp "$target"/contract-cli-*-all.jar "$target/amqp-contract.jar.new"
    mv "$target/amqp-contract.jar.new" "$target/amqp-contract.jar"
    touch "$stamp"
  fi
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" ${JAVA_OPTS:-} -jar "$target/amqp-contract.jar" "$@"
}
