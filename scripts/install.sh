# shellcheck shell=bash
# Installs a program with the machine's package manager. Sourced by ./run.

conda_tool() {
  command -v micromamba || command -v mamba || command -v conda
}

# Prints the best way to install a program here: conda, apt or brew.
package_route() {
  if conda_tool >/dev/null; then
    echo conda
  elif command -v apt-get >/dev/null; then
    echo apt
  elif command -v brew >/dev/null; then
    echo brew
  else
    return 1
  fi
}

# announce WHAT: says what is about to be installed, and asks first if there is someone to ask.
announce() {
  local answer
  say "About to install $1."
  if [ -t 0 ]; then
    read -r -p "Go on? [y/N] " answer || true
    case $answer in
      [yY] | [yY][eE][sS]) ;;
      *) fail "Nothing was installed." ;;
    esac
  fi
}

# conda_install FOLDER PACKAGE [OPTION...]
conda_install() {
  local tool
  tool=$(conda_tool) || fail "There is no micromamba, mamba or conda on the PATH."
  announce "$2, and what it needs, from conda-forge into $1"
  "$tool" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
}

apt_install() {
  local as_root='env'
  command -v apt-get >/dev/null || fail "There is no apt-get on the PATH."
  [ "$(id -u)" = 0 ] || as_root=sudo
  announce "$* and its dependencies for the whole system with apt-get, which may also start it as a service"
  "$as_root" apt-get update -qq >&2
  "$as_root" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

brew_install() {
  command -v brew >/dev/null || fail "There is no brew on the PATH."
  announce "$1 and its dependencies with Homebrew"
  brew install "$1" >&2
}
