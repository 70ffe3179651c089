# Sourced by the other scripts: enters the repository and installs what is missing.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

target=${CARGO_TARGET_DIR:-$PWD/target}
export target

# Installs those of these Debian packages that are missing. Without apt, it names them.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        [ "$(uname)" != Linux ] || echo "note: this needs your system's equivalents of: $*" >&2
        return
    fi
    local missing=() package as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2 || echo "note: some package lists could not be updated" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

if ! command -v cargo >/dev/null; then
    echo "error: cargo is missing; install Rust 1.95 or later from https://rustup.rs" >&2
    exit 1
fi

# A compiler, sound and gamepad headers, X11 libraries, and drivers that work without a GPU.
need_packages build-essential pkg-config libasound2-dev libudev-dev \
    libxcursor1 libxi6 libxkbcommon-x11-0 libx11-xcb1 \
    libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri
