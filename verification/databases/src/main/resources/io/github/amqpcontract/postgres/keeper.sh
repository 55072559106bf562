# shellcheck shell=sh
# Looks after one PostgreSQL server. Takes orders on stdin and answers each with "done"; on a failure it prints the log
# and exits. When stdin closes it ends the server and deletes the files. Arguments: the bin folder, then server options.
bin=$1
shift
# The caller's TMPDIR may be closed to the user that this runs as.
folder=$(mktemp -d "${TMPDIR:-/tmp}/amqp-postgres-XXXXXX" 2>/dev/null || mktemp -d /tmp/amqp-postgres-XXXXXX) || exit 1
server=
export LC_ALL=C

stop() {
  if [ -n "$server" ]; then
    kill -s "$1" "$server" 2>/dev/null
    wait "$server"
    server=
  fi
}

give_up() {
  tail -n 20 "$folder/log"
  exit 1
}

create() {
  printf '%s\n' "$1" >"$folder/password"
  "$bin/initdb" --pgdata="$folder/data" --username=postgres --pwfile="$folder/password" --auth=scram-sha-256 \
    --encoding=UTF8 --no-sync >"$folder/log" 2>&1 </dev/null || give_up
}

start() {
  "$bin/postgres" -D "$folder/data" --listen_addresses=127.0.0.1 --unix_socket_directories= "$@" \
    >>"$folder/log" 2>&1 </dev/null &
  server=$!
  until grep -qs '^ready' "$folder/data/postmaster.pid"; do
    kill -0 "$server" 2>/dev/null || give_up
    sleep 0.05
  done
}

trap '' INT HUP TERM PIPE
trap 'stop QUIT; rm -rf "$folder"' EXIT

while read -r order argument; do
  case $order in
    create) create "$argument" ;;
    start) [ -n "$server" ] || start "$@" ;;
    stop) stop "$argument" ;;
  esac
  echo 'done'
done
