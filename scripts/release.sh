# shellcheck shell=bash disable=SC2154 # root is set by ./run
# Builds what is published, and compares it with an earlier revision. Sourced by ./run.

new_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# copy_tree FOLDER: the checkout as it is now, less what git ignores.
copy_tree() {
  mkdir -p "$1"
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    while IFS= read -r -d '' file; do
      [ ! -e "$root/$file" ] || printf '%s\0' "$file"
    done | tar -C "$root" --null -T - -cf - | tar -C "$1" -xf -
}

# build_in FOLDER ARGUMENTS
build_in() {
  local root=$1
  shift
  maven -q -Dmaven.test.skip -Dmaven.install.skip "$@" >&2
}

check_compatible() {
  local commit
  if [ $# != 1 ] || ! commit=$(git -C "$root" rev-parse --quiet --verify --end-of-options "$1^{commit}"); then
    say "Usage: ./run compat REVISION, where REVISION is a tag, branch or commit of this repository."
    exit 2
  fi
  new_scratch
  git -C "$root" archive "$commit" | tar -C "$scratch" -xf -
  say "Packaging $1..."
  build_in "$scratch" package
  say "Packaging the checkout..."
  build_in "$root" package
  (run_main verification/packaging io.github.amqpcontract.packaging.CompatibilityCheck "$scratch" "$root")
}

# stage SOURCES REPOSITORY [ARGUMENTS]
stage() {
  local sources=$1 repository=$2
  shift 2
  copy_tree "$sources"
  build_in "$sources" -Prelease deploy "-DaltDeploymentRepository=staging::file:$repository" "$@"
  # These hold the time of the upload, and a repository writes its own.
  find "$repository" -name 'maven-metadata.xml*' -delete
}

stage_release() {
  local staged="$root/target/staging" pom kind
  new_scratch
  say "Building the release..."
  TZ=UTC stage "$scratch/first" "$scratch/one" "$@"
  say "Building it again, in another folder and time zone..."
  TZ=Asia/Tokyo stage "$scratch/second/time" "$scratch/two" "$@"
  diff -rq "$scratch/one" "$scratch/two" >&2 || fail "Two builds of the same sources differ."

  while IFS= read -r pom; do
    grep -q '<packaging>pom</packaging>' "$pom" && continue
    for kind in .jar -sources.jar -javadoc.jar; do
      [ -s "${pom%.pom}$kind" ] || fail "$(basename "${pom%.pom}$kind") was not built."
    done
  done < <(find "$scratch/one" -name '*.pom')

  rm -rf "$staged"
  mkdir -p "$root/target"
  mv "$scratch/one" "$staged"
  say "Both builds gave the same bytes. They are in $staged."
}
