# shellcheck shell=bash disable=SC2154 # root is set by ./run
# Finds or installs Gradle, for the matrix. Sourced by ./run.

gradle_conda="$root/.tools/gradle-9"

# Debian's Gradle is too old for a current JDK, so apt-get is no way to get one.
need_gradle() {
  if [ ! -x "$gradle_conda/bin/gradle" ]; then
    if conda_tool >/dev/null; then
      # Its one dependency is a JDK, and the matrix gives it the one that Maven uses.
      conda_install "$gradle_conda" gradle=9 --no-deps
    elif ! command -v gradle >/dev/null; then
      command -v brew >/dev/null ||
        fail "Gradle is not installed, and there is no micromamba, mamba, conda or brew to install it with."
      brew_install gradle
    fi
  fi
  [ ! -x "$gradle_conda/bin/gradle" ] || PATH="$gradle_conda/bin:$PATH"
}
