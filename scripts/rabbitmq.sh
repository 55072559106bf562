# shellcheck shell=bash disable=SC2154 # root is set by ./run
# Finds or installs RabbitMQ, and puts it on the PATH for the testkit to start. Sourced by ./run.

rabbitmq_version=${RUN_RABBITMQ_VERSION:-4.2}
rabbitmq_conda="$root/.tools/rabbitmq-$rabbitmq_version"
rabbitmq_system=/usr/lib/rabbitmq/bin
rabbitmq_route=${RUN_RABBITMQ:-${RUN_RABBITMQ_VERSION:+conda}}

# Any broker: the one that AMQP_TEST_BROKER names, an installed one, Docker's, or a newly installed one.
need_broker() {
  case ${AMQP_TEST_BROKER:-} in
    local) need_local_broker ;;
    '')
      if [ -z "$rabbitmq_route" ] && ! use_installed_rabbitmq && docker info >/dev/null 2>&1; then
        export AMQP_TEST_BROKER=docker
      else
        need_local_broker
      fi
      ;;
  esac
}

need_local_broker() {
  export AMQP_TEST_BROKER=local
  if [ -z "$rabbitmq_route" ]; then
    if use_installed_rabbitmq; then
      return
    fi
    rabbitmq_route=$(package_route) ||
      fail "RabbitMQ is not installed, and there is no micromamba, mamba, conda, apt-get or brew to install it with."
  fi
  case $rabbitmq_route in
    conda)
      [ -x "$rabbitmq_conda/bin/rabbitmq-server" ] ||
        conda_install "$rabbitmq_conda" "rabbitmq-server=$rabbitmq_version"
      PATH="$rabbitmq_conda/bin:$PATH"
      ;;
    apt)
      [ -x "$rabbitmq_system/rabbitmq-server" ] || apt_install rabbitmq-server
      PATH="$rabbitmq_system:$PATH"
      ;;
    brew)
      brew list rabbitmq >/dev/null 2>&1 || brew_install rabbitmq
      use_brew_rabbitmq
      ;;
    *) fail "RUN_RABBITMQ is '$rabbitmq_route'. It must be conda, apt or brew." ;;
  esac
}

use_installed_rabbitmq() {
  if [ -x "$rabbitmq_conda/bin/rabbitmq-server" ]; then
    PATH="$rabbitmq_conda/bin:$PATH"
  elif brew list rabbitmq >/dev/null 2>&1; then
    use_brew_rabbitmq
  else
    command -v rabbitmq-server >/dev/null || [ -x "$rabbitmq_system/rabbitmq-server" ]
  fi
}

# Homebrew may keep both the server and its Erlang off the PATH.
use_brew_rabbitmq() {
  PATH="$(brew --prefix rabbitmq)/sbin:$(brew --prefix "$(brew deps rabbitmq | grep '^erlang')")/bin:$PATH"
}
