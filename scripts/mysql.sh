# shellcheck shell=bash disable=SC2154 # root is set by ./run
# Finds or installs MySQL and MariaDB, and puts them where test-databases looks for them. Sourced by ./run.

mysql_version=8.0
mysql_conda="$root/.tools/mysql-$mysql_version"

need_mysql() {
  if [ ! -x "$mysql_conda/bin/mysqld" ]; then
    # MariaDB installs a mysqld too.
    case $(mysqld --version 2>/dev/null) in
      '' | *MariaDB*) conda_install "$mysql_conda" "mysql-server=$mysql_version" ;;
      *) return ;;
    esac
  fi
  PATH="$mysql_conda/bin:$PATH"
}

# Debian's "core" packages have the programs, and no service. mariadb-install-db needs a tool from the client's.
need_mariadb() {
  if { command -v mariadbd >/dev/null || [ -x /usr/sbin/mariadbd ]; } && command -v mariadb >/dev/null; then
    return
  elif command -v apt-get >/dev/null; then
    apt_install mariadb-server-core mariadb-client-core
  else
    fail "MariaDB is not installed, and there is no apt-get to install it with. Put mariadbd on the PATH."
  fi
}
