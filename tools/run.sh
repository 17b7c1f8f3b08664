#!/usr/bin/env bash
# The handout's run.sh: runs the program of that name in this folder on RANKS ranks of its hostfile.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

usage() {
  echo "usage: bash run.sh gemm RANKS | conv RANKS 0|1 | pooling RANKS" >&2
  exit 2
}

[[ ${2-} =~ ^[1-9][0-9]*$ ]] || usage
case "$1:$#:${3-}" in
  gemm:2:) arguments=(4024 4024 4024 0) ;;
  gemm:3:[01]) arguments=(4024 4024 4024 "$3") ;;
  conv:2:) arguments=(4096 4096 0) ;;
  conv:3:[01]) arguments=(4096 4096 "$3") ;;
  pooling:2:) arguments=(1024 1024) ;;
  *) usage ;;
esac

for file in hostfile "$1"; do
  [[ -e $file ]] || { echo "run.sh: $PWD/$file is missing; site.yml writes it" >&2; exit 2; }
done
exec "${MPIEXEC:-mpiexec}" --hostfile hostfile -n "$2" "$PWD/$1" "${arguments[@]}"
