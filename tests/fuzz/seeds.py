"""Writes a few small, valid files for each fuzzer to start from, into FOLDER/READER/."""

import gzip
import io
import sys
import tarfile
from pathlib import Path

import numpy as np
from PIL import Image

TEXTS = {
    "text": [
        "title\na,b,c\n1.5,-2e3,nan\n4,5,6\n",
        '\ufeff"1,5";2\r\n;\r\n3;1.250\r\n',
        "# remark\n1\t2\n3\t\uff14\n",
        "[[1 2]\n [3 4D2]]",
        "1,5\n2,25\n",
        ",0,1\n0,1.5,2 # remark\n,,\n1,3,4\n",
        '"a" "b"\n"1" 1.5 2\n"2" 3 4\n',
        "A = [1,2;\n####,4]\n",
    ],
    "mtx": [
        "%%MatrixMarket matrix coordinate real general\n% remark\n2 3 3\n1 3 1.5\n1 1 -2D1\n1 3 inf\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\r\n3 3 2\r\n2 1\r\n3 3\r\n",
        "%%MatrixMarket matrix array integer skew-symmetric\n3 3\n1\n2\n3\n",
        "%%MatrixMarket matrix array real general\n1 2\n1\n2\n",
    ],
    "pgm": ["P2 # remark\n2 2 9\n1 2 3 4\n", "P5 2 1 65535\nabcd", "P6 1 1 255\nabc", "P3 1 1 9 1 2 3"],
}


def main(folder):
    for reader in [*TEXTS, "npy", "png", "packed"]:
        (folder / reader).mkdir(parents=True, exist_ok=True)
    for reader, texts in TEXTS.items():
        for number, text in enumerate(texts):
            (folder / reader / f"seed{number}").write_bytes(text.encode())
    (folder / "text" / "utf16").write_bytes("1\t2\r\n".encode("utf-16"))

    values = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)
    for number, array in enumerate([values, values.T.astype(">f8"), values[0].astype("f2"), np.int32(7)]):
        np.save(folder / "npy" / f"seed{number}.npy", array)
    for mode in ["1", "L", "LA", "P", "RGB", "RGBA", "I"]:
        Image.fromarray(values).convert(mode).save(folder / "png" / f"{mode}.png", compress_level=0)
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(values).save(folder / "png" / "turned.png", exif=exif, compress_level=0)

    matrix = TEXTS["mtx"][0].encode()
    (folder / "packed" / "gzip").write_bytes(gzip.compress(matrix, compresslevel=0))
    np.savez(folder / "packed" / "plain.npz", values[0])
    np.savez_compressed(folder / "packed" / "two.npz", 1, 2)
    with tarfile.open(folder / "packed" / "tar", "w:gz") as archive:
        for name in ["a/a.mtx", "a/a_b.mtx"]:
            member = tarfile.TarInfo(name)
            member.size = len(matrix)
            archive.addfile(member, io.BytesIO(matrix))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
