# shellcheck shell=bash
# What the other scripts share: the system packages, by their Debian and Ubuntu names, and the build.
# shellcheck disable=SC2034
build_packages=(g++ cmake ninja-build pkg-config libcli11-dev libdeflate-dev libfmt-dev libhwy-dev libmpfr-dev
  libjpeg-dev libopenexr-dev libpng-dev libtiff-dev libtomlplusplus-dev nlohmann-json3-dev
  zlib1g-dev libsdl2-dev libimgui-dev libfontconfig-dev)
test_packages=(libgtest-dev libgmock-dev xvfb xauth xdotool x11-xkb-utils ffmpeg openmpi-bin parallel)
package_packages=(dpkg-dev file git)
# Without these, a few tests are skipped.
optional_packages=(default-jdk-headless fish zsh)
fuzz_packages=(clang libclang-rt-dev)
lint_packages=(clang-format clang-tidy shellcheck python3-venv)

source tools/conda.sh

install_packages() {
  command -v apt-get >/dev/null || return 0
  local package installed missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "Packages are missing, and only root can install them: apt-get install ${missing[*]}" >&2
    return 1
  fi
  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  # With conda at hand, nobody is asked for a password.
  ((EUID == 0)) || ! conda_manager >/dev/null || as_root+=(--non-interactive)
  # A stale or unreachable third-party source need not stop the installation.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null || {
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    return 1
  }
}

# configure FOLDER [CMAKE OPTION...]: unless it has been done with these options.
configure() {
  local folder=$1 generator=()
  shift
  [[ ! -f $folder/.configured || $(<"$folder/.configured") != *"$*"* ]] || return 0
  [[ -f $folder/CMakeCache.txt ]] || ! command -v ninja >/dev/null || generator=(-G Ninja)
  cmake -S . -B "$folder" "${generator[@]}" --log-level=NOTICE "$@" >&2 && echo "$*" >"$folder/.configured"
}

# provide PACKAGE...: gets these, or else environment.yml, and leaves this shell ready to build.
provide() {
  if ! uses_conda; then
    install_packages "$@" && configure build && return
    if ! conda_manager >/dev/null; then
      echo "This system's packages cannot build Warpbrot. Either install conda, mamba or micromamba, which needs no root," \
        "and run this again; or install your system's equivalents of these, at least as new as Debian 12's: $*" >&2
      return 1
    fi
    echo "This system's packages cannot build Warpbrot, so conda-forge's are used." >&2
  fi
  install_conda_environment
  activate_conda_environment
}

# build FOLDER TARGET [CMAKE OPTION...]: configures if the options changed, then builds what is stale.
# Prints nothing if there is nothing to do, and never to standard output.
build() {
  local folder=$1 target=$2
  shift 2
  configure "$folder" "$@"
  if [[ -f $folder/build.ninja && $(ninja -C "$folder" -n "$target" 2>&1) == *"no work to do"* ]]; then return; fi
  cmake --build "$folder" --target "$target" --parallel "$(nproc)" >&2
}
