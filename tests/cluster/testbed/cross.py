"""Builds for the Arm board that are made on this machine, since the emulator takes hours over them."""

import hashlib
import subprocess

from . import cache
from .settings import SOURCES

TARGET = "aarch64-linux-gnu"
ADDRESS, PORT = "192.168.10.1", 8000
DOWNLOAD = "import sys, urllib.request; urllib.request.urlretrieve(*sys.argv[1:])"


def library(files, name, *flags):
    (source,) = (cache.mirror() / "sources").glob(f"{SOURCES[name]}_*")
    return cache.made("arm-build", files, name, source, "--", *flags)


def packed_kplab(lab):
    """Named for its content, which the cache does not look at."""
    paths = [f"kplab/{name}" for name in ("CMakeLists.txt", "cmake", "src", "include", "course")]
    content = subprocess.check_output(["tar", "-c", "--sort=name", "--mtime=@0", *paths], cwd=lab.folder)
    archive = lab.folder / f"{hashlib.sha256(content).hexdigest()}.tar"
    archive.write_bytes(content)
    return archive


def spare_the_board(lab, files):
    """Where site.yml would have the board compile MPICH, OpenBLAS or kplab, it fetches the result."""
    mpich = library(files, "mpich", *lab.settings["kplab_mpich_flags"], f"--host={TARGET}")
    compilers = [f"CC={TARGET}-gcc", "HOSTCC=gcc", "NOFORTRAN=1"]  # Or it takes this machine's gfortran.
    blas = library(files, "openblas", *lab.settings["kplab_openblas_flags"], *compilers)
    toolchain = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"]
    toolchain += [f"-DCMAKE_C_COMPILER={TARGET}-gcc", f"-DCMAKE_CXX_COMPILER={TARGET}-g++"]
    libraries = [mpich, blas, library(files, "json")]
    kplab = cache.made("arm-build", files, "kplab", packed_kplab(lab), *libraries, "--", *toolchain)

    www = lab.folder / "cross"
    www.mkdir()
    for name, folder in {"mpich": mpich, "openblas": blas, "kplab": kplab}.items():
        (www / name).symlink_to(folder / f"{name}.tar.gz")
    lab.pc.serve(www, ADDRESS, PORT, lab.folder / "cross.log")
    fetch = f'[[ $1 == json ]] || exec python3 -c "{DOWNLOAD}" "http://{ADDRESS}:{PORT}/$1" "$4"'
    script = lab.checkout / "roles/software/files/build.sh"
    script.write_text(script.read_text().replace("\n", f"\n{fetch}\n", 1))
    # Or a later run would take these for the board's own.
    lab.settings["kplab_cache"] = str(lab.folder / "cross-cache")
