# shellcheck shell=bash
# Getting Debian's packages, with or without root. Sourced by with-tools.

tools=$PWD/target/test-tools

has() { command -v "$1" >/dev/null; }

is_admin() { [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; }

# apt-get: the system's for an admin, or else one that keeps its lists and downloads under $tools.
apt_get() {
  if [ "$(id -u)" = 0 ]; then
    DEBIAN_FRONTEND=noninteractive apt-get -q "$@"
  elif is_admin; then
    sudo env DEBIAN_FRONTEND=noninteractive apt-get -q "$@"
  else
    mkdir -p "$tools/lists/partial" "$tools/cache/archives/partial"
    apt-get -q -o "Dir::State::Lists=$tools/lists" -o "Dir::Cache=$tools/cache" -o Debug::NoLocking=true "$@"
  fi
}

apt_update_once() {
  [ -n "${apt_updated-}" ] || apt_get update
  apt_updated=yes
}

# install_packages PACKAGE...
install_packages() {
  apt_update_once
  apt_get install -y --no-install-recommends "$@"
}

# unpack_packages FOLDER PACKAGE...
# For a user without root: unpacks them, and what they need that the system lacks. FOLDER appears only when complete.
unpack_packages() {
  local folder=$1 deb
  shift
  rm -rf "$folder.partial" "$tools"/cache/archives/*.deb
  install_packages --download-only --reinstall "$@"
  for deb in "$tools"/cache/archives/*.deb; do
    dpkg -x "$deb" "$folder.partial"
    rm "$deb"
  done
  mv "$folder.partial" "$folder"
}
