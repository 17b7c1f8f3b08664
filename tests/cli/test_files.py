"""Files that NumPy, SciPy and Pillow wrote, and files that they must be able to read."""

import struct
import zlib

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from PIL import Image

ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]


def convert(kplab, source, target):
    """Pooling with a 1 x 1 window changes nothing."""
    kplab.record("pool", "--kernel", 1, "--input", source, "--output", target, "--repeat", 1)
    return kplab.folder / target


def expect_read_as(kplab, source, expected):
    found = np.load(convert(kplab, source, "out.npy"))
    np.testing.assert_array_equal(
        found.squeeze(), np.squeeze(expected).astype(np.float32), err_msg=str(source)
    )


def png(width, height, rows, depth=8, interlace=0):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, depth, 0, 0, 0, interlace)
    pixels = b"IDAT" + zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")


def test_npy_of_every_real_type_order_and_version(kplab):
    rng = np.random.default_rng(1)
    codes = ["<f2", ">f2", ">f4", "<f8", ">f8", "i1", "u1", ">i2", "<u2", "<i4", ">u4", ">i8", "<u8", "?"]
    for turn, code in enumerate(codes):
        values = rng.uniform(0 if "u" in code else -120, 120, (5, 19, 2) if turn % 4 < 2 else (7, 18))
        values = values.astype(code, order="CF"[turn % 2])
        with open(kplab.folder / "in.npy", "wb") as file:
            np.lib.format.write_array(file, values, version=(turn % 3 + 1, 0))
        expect_read_as(kplab, "in.npy", values)


def test_every_half_precision_value(kplab):
    values = np.arange(1 << 16, dtype=np.uint16).view(np.float16).reshape(256, 256)
    np.save(kplab.folder / "in.npy", values)
    expect_read_as(kplab, "in.npy", values)


def test_text_and_matrix_market_both_ways(kplab):
    values = np.random.default_rng(2).standard_normal((6, 6)).astype(np.float32)
    np.savetxt(kplab.folder / "in.txt", values, header="six by six")
    scipy.io.mmwrite(kplab.folder / "array.mtx", (values - values.T).astype(float), precision=17)
    scipy.io.mmwrite(kplab.folder / "sparse.mtx", scipy.sparse.coo_matrix(np.triu(values)), precision=17)
    expect_read_as(kplab, "array.mtx", values - values.T)
    expect_read_as(kplab, "sparse.mtx", np.triu(values))
    as_csv = np.loadtxt(convert(kplab, "in.txt", "out.csv"), delimiter=",", dtype=np.float32)
    np.testing.assert_array_equal(as_csv, values)
    np.testing.assert_array_equal(scipy.io.mmread(convert(kplab, "in.txt", "out.mtx")).astype("f4"), values)


@pytest.mark.parametrize(
    ("mode", "kept_as"), [("L", "L"), ("LA", "L"), ("RGB", "RGB"), ("RGBA", "RGB"), ("P", "RGB"), ("1", "1")]
)
def test_png_of_each_colour_type(kplab, mode, kept_as):
    picture = Image.fromarray(np.random.default_rng(3).integers(0, 256, (9, 13, 3), np.uint8)).convert(mode)
    picture.save(kplab.folder / "in.png")
    written = Image.open(convert(kplab, "in.png", "out.png"))
    np.testing.assert_array_equal(np.array(written), np.array(picture.convert(kept_as)).astype(int))


def test_sixteen_bits_stay_sixteen_bits(kplab):
    values = np.random.default_rng(4).integers(0, 1 << 16, (5, 6), np.int32)
    Image.fromarray(values).save(kplab.folder / "in.png")
    np.testing.assert_array_equal(np.array(Image.open(convert(kplab, "in.png", "out.pgm"))), values)
    np.testing.assert_array_equal(np.array(Image.open(convert(kplab, "out.pgm", "out.png"))), values)


@pytest.mark.parametrize("shape", [(1, 1), (3, 2), (11, 19)])
def test_interlaced_png(kplab, shape):
    values = np.random.default_rng(5).integers(0, 256, shape, np.uint8)
    rows = [row for i, j, down, across in ADAM7 for row in values[i::down, j::across] if row.size]
    (kplab.folder / "in.png").write_bytes(png(shape[1], shape[0], rows, interlace=1))
    np.testing.assert_array_equal(np.array(Image.open(kplab.folder / "in.png")), values)
    expect_read_as(kplab, "in.png", values)


@pytest.mark.parametrize(("side", "message"), [(2_000_000_000, "truncated"), (100, "damaged PNG")])
def test_a_png_that_promises_more_than_it_holds(kplab, side, message):
    (kplab.folder / "in.png").write_bytes(png(side, side, [range(100)]))
    assert message in kplab.refusal("pool", "--input", "in.png", ranks=2)


def test_a_folder_and_a_device_are_refused(kplab):
    assert "it is a folder" in kplab.refusal("pool", "--input", ".")
    assert "not a file" in kplab.refusal("pool", "--input", "/dev/null")


def test_a_pipe_is_read(kplab):
    result = kplab.start(["bash", "-c", '"$0" spmv --fill ones --matrix <(echo 1 2 39)', kplab.executable])
    assert ["value", "42"] in [line.split() for line in result.stdout.splitlines()], result.stderr


def test_public_files_read_as_numpy_and_scipy_read_them(kplab, public_data):
    arrays = sorted(public_data.glob("*.npy"))
    assert arrays
    for path in arrays:
        expect_read_as(kplab, path, np.load(path))
    for name in ["west0067.mtx", "lp_afiro.mtx", "skew_fp64.mtx"]:
        expect_read_as(kplab, public_data / name, scipy.io.mmread(public_data / name).toarray())
