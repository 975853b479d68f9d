# shellcheck shell=sh
# Runs Docker Compose for an engine: the plugin if there is one, and otherwise the program docker-compose.
# Exits with 127 if there is neither. podman is reached through its socket for Docker's API.
# Usage: compose.sh ENGINE ARGUMENT...
engine=$1
shift
if [ "$engine" = docker ]; then
  ! docker compose version >/dev/null 2>&1 || exec docker compose "$@"
elif [ "$(id -u)" = 0 ]; then
  export DOCKER_HOST=unix:///run/podman/podman.sock
else
  export DOCKER_HOST="unix://$XDG_RUNTIME_DIR/podman/podman.sock"
fi
command -v docker-compose >/dev/null 2>&1 || exit 127
exec docker-compose "$@"
