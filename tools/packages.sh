# shellcheck shell=bash
# The Debian packages that each job needs, and the function that installs them. The other scripts source this file.

# PACKAGE=PROGRAM is satisfied by that program on the PATH, wherever it came from. No name holds a version:
# a `*` stands for one where some release has no package without it.
# shellcheck disable=SC2034  # `require_packages` reaches these by name.
{
  native_packages=(
    g++ cmake=cmake ninja-build=ninja ccache=ccache
    'libboost-url*-dev' libcli11-dev libhwy-dev libsimdjson-dev libspdlog-dev libssl-dev
    libpng-dev libsqlite3-dev libtiff-dev libzstd-dev zlib1g-dev
    libtomlplusplus-dev pkgconf=pkg-config prometheus-cpp-dev
  )
  test_packages=(ferret-datasets python3-netcdf4 libgtest-dev libgmock-dev librapidcheck-dev curl=curl nodejs=node npm=npm
    node-ws openssl=openssl python3-cryptography python3-jwt python3-websockets)
  server_bench_packages=(python3 openssl=openssl nginx-light=/usr/sbin/nginx wrk=wrk)
  gallery_packages=(imagemagick)
  format_packages=(git=git clang-format nodejs=node npm=npm)
  lint_packages=(clang clang-tidy python3-flake8 python3-mypy python3-numpy shellcheck=shellcheck)
  clang_packages=(clang)
  sanitizer_packages=(clang libclang-rt-dev lld llvm)
  wasm_packages=(binaryen clang lld llvm wasi-libc libc++-dev-wasm32 libclang-rt-dev-wasm32 nodejs=node)
  # The program with its viewer.
  build_packages=("${native_packages[@]}" "${wasm_packages[@]}" npm=npm)
  mingw_packages=(g++-mingw-w64-x86-64-posix)
  windows_packages=("${mingw_packages[@]}" wine=wine wine64)
  chromium_packages=(chromium=chromium)
  firefox_packages=(firefox-esr=firefox-esr)
  firefox_webgl_packages=(xvfb=Xvfb libegl1 libgl1 libgl1-mesa-dri)
  godot_packages=(debian-archive-keyring python3=python3)
  xvfb_packages=(libxcursor1 libxi6 libxinerama1 libxrandr2 xauth xvfb)
  packaging_packages=(git=git make=make python3=python3)
  cpack_packages=(dpkg-dev file=file)
  fleet_packages=(python3 openssl=openssl procps nginx-light=/usr/sbin/nginx)
  monitoring_packages=(prometheus=prometheus)
  installed_file_packages=(fish=fish groff-base=groff systemd=systemd-analyze zsh=zsh)
  podman_packages=(catatonit git=git mmdebstrap podman runc)
  arm_packages=(g++-aarch64-linux-gnu qemu-user)
  mono_packages=(mono-runtime=mono libmono-system-net-http4.0-cil)
  mono_bench_packages=(mono-runtime-boehm=mono-boehm)
}

# Libraries that apt could install only by removing others. cmake/unpacked_packages.cmake shows them to the build.
unpacked=$(realpath -m "$(dirname "${BASH_SOURCE[0]}")/../build/unpacked")

is_installed() {
  if [[ $1 == *=* ]]; then
    command -v "${1#*=}" >/dev/null
  else
    compgen -G "$unpacked/names/$1" >/dev/null ||
      dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
  fi
}

# What apt calls a package: for a name with a `*`, the release's default if it has one, and otherwise the newest.
name_in_apt() {
  local name found=$1
  if [[ $1 == *\** ]]; then
    for name in $(apt-cache pkgnames "${1%%\**}" | sort --version-sort); do
      # shellcheck disable=SC2053  # It is a pattern.
      [[ $name != $1 || $found == "${1/\*/}" ]] || found=$name
    done
  fi
  echo "$found"
}

# planned Inst|Remv PACKAGE...: what apt would install or remove for the sake of these.
planned() {
  apt-get install --simulate --no-install-recommends --no-auto-remove "${@:2}" 2>/dev/null | awk -v step="$1" '$1 == step { print $2 }'
}

would_remove() { [[ -n $(planned Remv "$@") ]]; }

# unpack_packages PACKAGE...: into the build folder, where they disturb nothing.
unpack_packages() {
  local downloads file target
  echo "Unpacking $* into $unpacked, since installing them would remove other packages" >&2
  downloads=$unpacked/downloads
  rm -rf "$downloads" && mkdir -p "$downloads" "$unpacked/names" || return
  (cd "$downloads" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$@" >&2) || return
  for file in "$downloads"/*.deb; do dpkg-deb --extract "$file" "$unpacked" || return; done
  rm -r "$downloads"
  # libNAME.so is a link to the library itself, which is in a package that does get installed.
  while IFS= read -r file; do
    target=$(realpath -m "$file")
    [[ $target != "$unpacked"/* ]] || ln -sf "${target#"$unpacked"}" "$target" || return
  done < <(find "$unpacked" -name '*.so' -xtype l)
  (cd "$unpacked/names" && touch "$@")
}

# Takes out of the caller's `missing` the development packages that conflict with installed ones, as two versions of
# Boost's do, and unpacks them. What they depend on takes their place.
unpack_conflicting() {
  local name installable=() conflicting=() to_unpack=()
  for name in "${missing[@]}"; do
    if [[ $name == lib*-dev* ]] && would_remove "$name"; then conflicting+=("$name"); else installable+=("$name"); fi
  done
  ((${#conflicting[@]} > 0)) || return 0
  for name in $(planned Inst "${conflicting[@]}"); do
    if [[ $name == lib*-dev* ]] && would_remove "$name"; then to_unpack+=("$name"); else installable+=("$name"); fi
  done
  missing=("${installable[@]}")
  unpack_packages "${to_unpack[@]}"
}

# require_packages GROUP...: installs what is missing of each group, and never removes a package. Without apt it only
# lists what is needed.
require_packages() {
  local group list entry index missing=() as_root=() can_install=true
  for group in "$@"; do
    list="${group}_packages[@]"
    for entry in "${!list}"; do
      is_installed "$entry" || [[ " ${missing[*]} " == *" ${entry%=*} "* ]] || missing+=("${entry%=*}")
    done
  done
  ((${#missing[@]} > 0)) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. If a step fails, install its equivalents of these Debian packages: ${missing[*]}" >&2
    return 0
  fi
  if (($(id -u) != 0)); then
    if command -v sudo >/dev/null; then as_root=(sudo); else can_install=false; fi
  fi
  # One unreachable source fails the update, though the others may hold all that is needed.
  ! $can_install || "${as_root[@]}" apt-get update -qq >&2 ||
    echo "apt-get update failed; trying the package lists at hand." >&2
  for index in "${!missing[@]}"; do missing[index]=$(name_in_apt "${missing[index]}"); done

  if would_remove "${missing[@]}"; then
    unpack_conflicting || return
    ((${#missing[@]} > 0)) || return 0
  fi
  if ! $can_install; then
    echo "Packages are missing and there is no sudo. As root, run: apt-get install --no-remove ${missing[*]}" >&2
    return 1
  fi
  echo "Installing ${missing[*]}" >&2
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-remove --no-install-recommends "${missing[@]}" >&2 </dev/null; then
    echo "apt could not install these: ${missing[*]}" >&2
    list=$(planned Remv "${missing[@]}")
    [[ -z $list ]] || echo "They conflict with these, which stay installed: ${list//$'\n'/ }" >&2
    echo "Install their equivalents, then run: cmake --preset release && cmake --build --preset release" >&2
    return 1
  fi
}
