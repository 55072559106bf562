# shellcheck shell=bash disable=SC2154 # root is set by ./run
# Finds or installs PostgreSQL, and puts it where test-databases looks for it. Sourced by ./run.

postgres_version=17
postgres_route=${RUN_POSTGRES:-}
postgres_conda="$root/.tools/postgresql-$postgres_version"
# Under root the server runs as another user, who may not be able to enter this checkout.
[ "$(id -u)" != 0 ] || postgres_conda="/opt/amqp-contract-postgresql-$postgres_version"

need_postgres() {
  if [ -z "$postgres_route" ]; then
    if [ -x "$postgres_conda/bin/postgres" ]; then
      postgres_route=conda
    elif { command -v initdb && command -v postgres; } >/dev/null || has_debian_postgres; then
      return
    else
      postgres_route=$(package_route) ||
        fail "PostgreSQL is not installed, and there is no micromamba, mamba, conda, apt-get or brew to install it with."
    fi
  fi
  case $postgres_route in
    conda)
      [ -x "$postgres_conda/bin/postgres" ] ||
        (umask 022 && conda_install "$postgres_conda" "postgresql=$postgres_version")
      PATH="$postgres_conda/bin:$PATH"
      ;;
    apt) has_debian_postgres || apt_install_postgres ;;
    brew)
      brew list "postgresql@$postgres_version" >/dev/null 2>&1 || brew_install "postgresql@$postgres_version"
      PATH="$(brew --prefix "postgresql@$postgres_version")/bin:$PATH"
      ;;
    *) fail "RUN_POSTGRES is '$postgres_route'. It must be conda, apt or brew." ;;
  esac
}

has_debian_postgres() {
  compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null
}

# The package starts a server of its own, which nobody asked for.
apt_install_postgres() {
  local as_root='env'
  [ "$(id -u)" = 0 ] || as_root=sudo
  apt_install postgresql
  "$as_root" /etc/init.d/postgresql stop >&2 || true
}
