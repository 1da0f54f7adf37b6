# shellcheck shell=bash
# Getting Debian's packages, with or without root. Sourced by with-tools.

tools=$PWD/target/test-tools

has() { command -v "$1" >/dev/null; }

is_admin() { [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; }

# own_apt STATE ARGUMENT...
# An apt-get that keeps its lists and downloads in the folder STATE, and so needs no root.
own_apt() {
  local state=$1
  shift
  mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
  apt-get -q -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o Debug::NoLocking=true "$@" >&2
}

system_apt() {
  if [ "$(id -u)" = 0 ]; then
    DEBIAN_FRONTEND=noninteractive apt-get -q "$@" >&2
  else
    sudo env DEBIAN_FRONTEND=noninteractive apt-get -q "$@" >&2
  fi
}

apt_update_once() {
  [ -n "${apt_updated-}" ] || system_apt update
  apt_updated=yes
}

own_apt_update_once() {
  [ -n "${own_apt_updated-}" ] || own_apt "$tools" update
  own_apt_updated=yes
}

# install_packages PACKAGE...
install_packages() {
  apt_update_once
  system_apt install -y --no-install-recommends "$@"
}

# extract_debs FOLDER DEB...
# FOLDER appears only when complete.
extract_debs() {
  local folder=$1 deb
  shift
  rm -rf "$folder.partial"
  for deb; do
    dpkg -x "$deb" "$folder.partial"
    rm "$deb"
  done
  mv "$folder.partial" "$folder"
}

# unpack_packages FOLDER [APT_OPTION...] PACKAGE...
# Unpacks them, and what they need that the system lacks. It needs no root and starts no service.
unpack_packages() {
  local folder=$1
  shift
  rm -f "$tools"/cache/archives/*.deb
  own_apt_update_once
  own_apt "$tools" install -y --no-install-recommends --download-only --reinstall "$@"
  extract_debs "$folder" "$tools"/cache/archives/*.deb
}

# unpack_contrib FOLDER PACKAGE
# Takes one package from contrib (Ubuntu's multiverse) on the system's mirror, without changing the system's sources.
unpack_contrib() {
  local folder=$1 package=$2 state=$tools/contrib
  local sources=(-o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none")
  own_apt_update_once
  rm -rf "$state"
  mkdir -p "$state/none"
  # shellcheck disable=SC2016 # apt fills these in.
  apt-get -o "Dir::State::Lists=$tools/lists" indextargets --format '$(LABEL) $(REPO_URI) $(RELEASE)' |
    awk '$3 ~ /-/ { next }
      $1 == "Debian" { print "deb", $2, $3, "contrib" }
      $1 == "Ubuntu" { print "deb", $2, $3, "multiverse" }' | sort -u >"$state/sources.list"
  own_apt "$state" "${sources[@]}" update
  (cd "$state" && own_apt "$state" "${sources[@]}" download "$package")
  extract_debs "$folder" "$state"/*.deb
  rm -rf "$state"
}

# write_launcher FILE FOLDER PROGRAM [ARGUMENT...]
# A launcher, so that the libraries unpacked in FOLDER reach PROGRAM alone and not the compiler.
write_launcher() {
  local file=$1 folder=$2 path libraries=
  shift 2
  for path in "$folder"/lib/*-linux-* "$folder"/usr/lib/*-linux-* "$folder"/usr/lib/*-linux-*/pulseaudio; do
    [ ! -d "$path" ] || libraries=$path${libraries:+:$libraries}
  done
  write_script "$file" env ${libraries:+"LD_LIBRARY_PATH=$libraries"} "$@"
}

# write_script FILE COMMAND...
# Renamed into place, since another run may be using FILE.
write_script() {
  local file=$1
  shift
  mkdir -p "$(dirname "$file")"
  printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "$@")" >"$file.$$"
  chmod +x "$file.$$"
  mv "$file.$$" "$file"
}
