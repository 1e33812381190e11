# shellcheck shell=bash
# The second way to get what a build needs: environment.yml, installed into build-conda/ by conda, mamba or micromamba.
conda_prefix=$PWD/build-conda

conda_manager() {
  type -P micromamba || type -P mamba || type -P conda || type -P "${MAMBA_EXE:-}" || type -P "${CONDA_EXE:-}"
}

# Installs it, unless it is up to date.
install_conda_environment() {
  local manager
  [[ -f $conda_prefix/environment.yml && $(<"$conda_prefix/environment.yml") == "$(<environment.yml)" ]] && return
  manager=$(conda_manager) || {
    echo "environment.yml has to be installed, and none of conda, mamba and micromamba was found." >&2
    return 1
  }
  echo "Installing environment.yml into $conda_prefix, which takes several gigabytes." >&2
  # What was configured with another compiler must be configured again.
  rm -rf "$conda_prefix" build-portable/{CMakeCache.txt,CMakeFiles,.configured}
  [[ $conda_prefix != "$PWD/build-conda" ]] || rm -rf build/{CMakeCache.txt,CMakeFiles,.configured}
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env create --prefix "$conda_prefix" --file environment.yml >&2 &&
    cp environment.yml "$conda_prefix/"
}

# What each manager's own `activate` does. That needs a hook in the shell, and theirs differ.
activate_conda_environment() {
  local script
  export CONDA_PREFIX=$conda_prefix PATH=$conda_prefix/bin:$PATH
  set +eu
  for script in "$conda_prefix"/etc/conda/activate.d/*.sh; do
    # shellcheck disable=SC1090
    source "$script" >/dev/null
  done
  set -eu
}

uses_conda() { [[ -f $conda_prefix/environment.yml || ${WARPBROT_CONDA:-} == 1 ]]; }
