# shellcheck shell=sh
# Looks after one MySQL or MariaDB server. Takes orders on stdin and answers each with "done"; on a failure it prints the
# log and exits. When stdin closes it ends the server and deletes the files.
# Arguments: mysql or mariadb, the server's program, then server options.
product=$1
program=$2
shift 2
folder=$(mktemp -d "${TMPDIR:-/tmp}/amqp-$product-XXXXXX") || exit 1
server=
export LC_ALL=C
# The servers run as root only when told to.
as_root=
[ "$(id -u)" != 0 ] || as_root=--user=root

stop() {
  if [ -n "$server" ]; then
    kill -s "$1" "$server" 2>/dev/null
    wait "$server" 2>/dev/null
    server=
  fi
}

give_up() {
  tail -n 20 "$folder/log"
  exit 1
}

create() {
  cat >"$folder/users.sql" <<SQL
CREATE USER IF NOT EXISTS admin@'127.0.0.1' IDENTIFIED BY '$1', service@'127.0.0.1' IDENTIFIED BY '$1';
GRANT ALL ON *.* TO admin@'127.0.0.1';
GRANT PROCESS ON *.* TO service@'127.0.0.1';
GRANT ALL ON \`s%\`.* TO service@'127.0.0.1';
SQL
  if [ "$product" = mysql ]; then
    # Its root has no password, and can connect only through the socket in our own folder.
    "$program" --no-defaults $as_root --datadir="$folder/data" --initialize-insecure
  else
    mariadb-install-db --no-defaults $as_root --datadir="$folder/data" --skip-test-db --skip-name-resolve
  fi >"$folder/log" 2>&1 </dev/null || give_up
}

start() {
  : >"$folder/log"
  # A killed MySQL leaves its lock on the socket behind.
  rm -f "$folder/socket.lock"
  "$program" --no-defaults $as_root --datadir="$folder/data" --tmpdir="$folder" --socket="$folder/socket" \
    --pid-file="$folder/pid" --bind-address=127.0.0.1 --skip-name-resolve --loose-mysqlx=OFF \
    --init-file="$folder/users.sql" "$@" >>"$folder/log" 2>&1 </dev/null &
  server=$!
  until grep -qs 'ready for connections' "$folder/log"; do
    kill -0 "$server" 2>/dev/null || give_up
    sleep 0.05
  done
}

# A signal that is ignored here would be ignored by the server too, and TERM is what stops it.
trap '' INT HUP PIPE
trap : TERM
trap 'stop KILL; rm -rf "$folder"' EXIT

while read -r order argument; do
  case $order in
    create) create "$argument" ;;
    start) [ -n "$server" ] || start "$@" ;;
    stop) stop "$argument" ;;
  esac
  echo 'done'
done
