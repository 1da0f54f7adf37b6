# shellcheck shell=bash
# The speech engines, MQTT broker, network tools and compilers that the tests run. Sourced by with-tools.
# shellcheck disable=SC2154 # debian.sh sets $tools.

# Without apt, only the tests that need the missing thing should fail.
can_fetch() {
  has apt-get && return
  echo "Found no $1. The tests that need it will fail until you install it." >&2
  return 1
}

# unpack_program PROGRAM PACKAGE...
unpack_program() {
  local program=$1 folder=$tools/$2 path
  shift
  [ -d "$folder" ] || unpack_packages "$folder" "$@"
  for path in "$folder"/{usr/bin,usr/sbin,bin,sbin}/"$program"; do
    # An absolute link would point outside the folder.
    if [ -f "$path" ] && [ ! -L "$path" ]; then
      write_launcher "$tools/bin/$program" "$folder" "$path"
      return
    fi
  done
  echo "Found no $program in $folder." >&2
  return 1
}

# provide_program PROGRAM PACKAGE...
provide_program() {
  if has "$1" || ! can_fetch "$1"; then
    return
  elif is_admin; then
    install_packages "${@:2}"
  else
    unpack_program "$@"
  fi
}

provide_mosquitto() {
  provide_program mosquitto_pub mosquitto-clients
  provide_program mosquitto_sub mosquitto-clients
  # Unpacked even for root, since installing the package starts a broker.
  if ! has mosquitto && can_fetch mosquitto; then
    unpack_program mosquitto mosquitto
  fi
}

provide_espeak() {
  local data
  provide_program espeak-ng espeak-ng espeak-ng-data
  for data in "$tools"/espeak-ng/usr/lib/*/espeak-ng-data; do
    [ ! -d "$data" ] || export ESPEAK_DATA_PATH=$data
  done
}

provide_open_jtalk() {
  local dictionary=/var/lib/mecab/dic/open-jtalk/naist-jdic
  local voice=/usr/share/hts-voice/nitech-jp-atr503-m001/nitech_jp_atr503_m001.htsvoice
  provide_program open_jtalk open-jtalk

  if [ -z "${OPEN_JTALK_DICTIONARY-}" ] && [ ! -e "$dictionary/sys.dic" ] && can_fetch "Open JTalk dictionary"; then
    if is_admin; then
      install_packages open-jtalk-mecab-naist-jdic
    else
      [ -d "$tools/dictionary" ] || unpack_packages "$tools/dictionary" open-jtalk-mecab-naist-jdic
      dictionary=$tools/dictionary$dictionary
    fi
  fi
  if [ -z "${OPEN_JTALK_VOICE-}" ] && [ ! -e "$voice" ] && can_fetch "Open JTalk voice"; then
    [ -d "$tools/voice" ] || unpack_contrib "$tools/voice" hts-voice-nitech-jp-atr503-m001
    voice=$tools/voice$voice
  fi
  export OPEN_JTALK_DICTIONARY=${OPEN_JTALK_DICTIONARY:-$dictionary} OPEN_JTALK_VOICE=${OPEN_JTALK_VOICE:-$voice}
}

# Debian's gcc always comes with AddressSanitizer.
provide_compilers() {
  local folder=$tools/compilers compiler
  if { has gcc && has g++; } || ! can_fetch "gcc and g++"; then
    return
  elif is_admin; then
    install_packages gcc g++
    return
  fi
  # GCC finds its parts relative to itself, so it needs them all, including those that the system has.
  [ -d "$folder" ] || unpack_packages "$folder" -o Dir::State::status=/dev/null gcc g++
  # From Debian 13 on, packages count on these links without shipping them.
  [ -e "$folder/lib" ] || ln -s usr/lib "$folder/lib"
  [ -d "$folder/lib64" ] || ln -sfn usr/lib64 "$folder/lib64"
  for compiler in gcc g++; do
    # Static, since the loader would not find an unpacked libasan.
    has "$compiler" || write_script "$tools/bin/$compiler" \
      "$folder/usr/bin/$compiler" "--sysroot=$folder" -static-libasan -static-libubsan
  done
}

provide_programs() {
  PATH=$PATH:/usr/sbin:/sbin
  provide_espeak
  provide_open_jtalk
  provide_mosquitto
  provide_program make make
  provide_compilers
  if [ "$(uname)" = Linux ]; then
    provide_program ip iproute2
    provide_program script bsdutils
    provide_program unshare util-linux
    provide_program nsenter util-linux
  fi
  # Last, so that launchers are written afresh each time: their paths are absolute and the checkout may move.
  PATH=$PATH:$tools/bin
}
