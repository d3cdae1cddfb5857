# shellcheck shell=bash
# The Debian 12 packages that each job needs, and the function that installs them. The other scripts source this file.

# PACKAGE=PROGRAM is satisfied by that program on the PATH, wherever it came from.
# shellcheck disable=SC2034  # `require_packages` reaches these by name.
{
  native_packages=(
    g++ cmake=cmake ninja-build=ninja ccache=ccache
    libboost1.81-dev libboost-url1.81-dev libcli11-dev libhwy-dev libpng-dev libsimdjson-dev libspdlog-dev libssl-dev
    libsqlite3-dev libzstd-dev zlib1g-dev
    libjwt-dev libtomlplusplus-dev pkgconf=pkg-config prometheus-cpp-dev
  )
  test_packages=(libgtest-dev libgmock-dev librapidcheck-dev curl=curl nodejs=node npm=npm
    node-ws openssl=openssl python3-cryptography python3-jwt python3-websockets)
  server_bench_packages=(python3 openssl=openssl nginx-light=/usr/sbin/nginx wrk=wrk)
  gallery_packages=(imagemagick)
  format_packages=(git=git clang-format-14 nodejs=node npm=npm)
  lint_packages=(clang-14 clang-tidy-14 shellcheck=shellcheck)
  clang_packages=(clang-14)
  fuzz_packages=(clang-14 libclang-rt-14-dev)
  wasm_packages=(clang-14 lld-14 llvm-14 wasi-libc libc++-14-dev-wasm32 libc++abi-14-dev-wasm32 libclang-rt-14-dev-wasm32
    nodejs=node)
  # The program with its viewer.
  build_packages=("${native_packages[@]}" "${wasm_packages[@]}" npm=npm)
  windows_packages=(g++-mingw-w64-x86-64-posix wine=wine wine64)
  chromium_packages=(chromium=chromium)
  firefox_packages=(firefox-esr=firefox-esr)
  godot_packages=(godot3-server=godot3-server)
  packaging_packages=(git=git make=make python3=python3)
  cpack_packages=(dpkg-dev file=file)
  fleet_packages=(python3 openssl=openssl procps nginx-light=/usr/sbin/nginx)
  monitoring_packages=(prometheus=prometheus)
  installed_file_packages=(fish=fish groff-base=groff systemd=systemd-analyze zsh=zsh)
  podman_packages=(catatonit git=git mmdebstrap podman runc)
  arm_packages=(g++-aarch64-linux-gnu qemu-user)
}

is_installed() {
  if [[ $1 == *=* ]]; then
    command -v "${1#*=}" >/dev/null
  else
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
  fi
}

# require_packages GROUP...: installs what is missing of each group. Without apt it only lists what is needed.
require_packages() {
  local group list entry missing=() as_root=()
  for group in "$@"; do
    list="${group}_packages[@]"
    for entry in "${!list}"; do
      is_installed "$entry" || missing+=("${entry%=*}")
    done
  done
  ((${#missing[@]} > 0)) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. If a step fails, install its equivalents of these Debian packages: ${missing[*]}" >&2
    return 0
  fi
  if (($(id -u) != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may hold all that is needed.
  "${as_root[@]}" apt-get update -qq >&2 || echo "apt-get update failed; trying the package lists at hand." >&2
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null; then
    echo "apt could not install these, which have their Debian 12 names: ${missing[*]}" >&2
    echo "Install their equivalents, then run: cmake --preset release && cmake --build --preset release" >&2
    return 1
  fi
}
