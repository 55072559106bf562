# shellcheck shell=bash disable=SC2154 # root is set by ./run
# Finds or installs Node, for the tests against the TypeScript wire format and the AsyncAPI parser. Sourced by ./run.

node_conda="$root/.tools/node-22"

need_node() {
  if [ ! -x "$node_conda/bin/npm" ] && ! { command -v node && command -v npm; } >/dev/null; then
    case $(package_route) in
      conda) conda_install "$node_conda" nodejs=22 ;;
      apt) apt_install npm ;;
      brew) brew_install node ;;
      *) fail "Node and npm are not installed, and there is no micromamba, mamba, conda, apt-get or brew to install them with." ;;
    esac
  fi
  [ ! -x "$node_conda/bin/npm" ] || PATH="$node_conda/bin:$PATH"
}
