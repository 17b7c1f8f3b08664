"""Files that NumPy, SciPy and Pillow wrote, and files that they must be able to read."""

import gzip
import io
import struct
import tarfile
import zipfile
import zlib

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from PIL import Image, ImageOps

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


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_png_is_turned_upright(kplab, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    exif.endian = "<>"[orientation % 2]
    values = np.random.default_rng(6).integers(0, 256, (3, 5, 3), np.uint8)
    Image.fromarray(values).save(kplab.folder / "in.png", exif=exif)
    expect_read_as(kplab, "in.png", np.array(ImageOps.exif_transpose(Image.open(kplab.folder / "in.png"))))


def write_tar(path, members):
    with tarfile.open(path, "w:gz" if path.suffix == ".gz" else "w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


def test_packed_files(kplab):
    values = np.random.default_rng(7).standard_normal((90, 70))
    scipy.io.mmwrite(kplab.folder / "m.mtx", scipy.sparse.coo_matrix(values), precision=17)
    text = (kplab.folder / "m.mtx").read_bytes()
    (kplab.folder / "m.mtx.gz").write_bytes(gzip.compress(text[:999]) + gzip.compress(text[999:]))
    write_tar(kplab.folder / "m.tar.gz", {"m/m_b.mtx": b"other", "m/m.mtx": text, "m/notes.txt": b"words"})
    write_tar(kplab.folder / "m.tar", {"._x.mtx": b"macOS", "README": b"words", "x.mtx": text})
    with zipfile.ZipFile(kplab.folder / "m.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("矩阵.mtx", text)
    np.savetxt(kplab.folder / "m.txt.gz", values)
    np.savez(kplab.folder / "plain.npz", values)
    np.savez_compressed(kplab.folder / "small.npz", a=values)
    for name in ["m.mtx.gz", "m.tar.gz", "m.tar", "m.zip", "m.txt.gz", "plain.npz", "small.npz"]:
        expect_read_as(kplab, name, values)
    record = kplab.record("spmv", "--matrix", "m.tar.gz", "--fill", "ones", "--repeat", 1, ranks=2)
    assert record["value"] == pytest.approx(values.sum())


def test_a_damaged_packed_file_is_refused(kplab):
    whole = gzip.compress(b"5 6 7\n", compresslevel=0)
    (kplab.folder / "cut.gz").write_bytes(whole[:-3])
    (kplab.folder / "changed.gz").write_bytes(whole.replace(b"5 6", b"5 8"))
    (kplab.folder / "bare.mtx.gz").write_bytes(whole)
    with zipfile.ZipFile(kplab.folder / "a.zip", "w") as archive:
        archive.writestr("a.csv", "5 6 7\n")
    (kplab.folder / "a.zip").write_bytes((kplab.folder / "a.zip").read_bytes().replace(b"5 6", b"5 8"))
    causes = {"cut.gz": "truncated", "changed.gz": "damaged", "bare.mtx.gz": "banner", "a.zip": "damaged"}
    for name, cause in causes.items():
        assert cause in kplab.refusal("pool", "--input", name)


def test_an_archive_without_one_array_says_what_to_do(kplab, monkeypatch):
    values = np.random.default_rng(8).standard_normal((3, 4))
    np.savez(kplab.folder / "two.npz", first=values, second=-values)
    scipy.sparse.save_npz(kplab.folder / "sparse.npz", scipy.sparse.csr_matrix(values))
    monkeypatch.chdir(kplab.folder)
    for name, converted in [("two.npz", "a.npy"), ("sparse.npz", "a.mtx")]:
        exec(kplab.refusal("pool", "--input", name).split("in Python: ")[1])
        expect_read_as(kplab, converted, values)
    write_tar(kplab.folder / "two.tar", {"a.csv": b"1", "b.csv": b"2"})
    assert "'a.csv' and 'b.csv'; unpack it" in kplab.refusal("pool", "--input", "two.tar")
    with zipfile.ZipFile(kplab.folder / "a.xlsx", "w") as archive:
        archive.writestr("[Content_Types].xml", "")
    assert "save the sheet as .csv" in kplab.refusal("pool", "--input", "a.xlsx")


def test_heading_and_labels_apply_to_the_files_that_they_name(kplab):
    (kplab.folder / "a.csv").write_text("9,7,8\n0,1.5,-2\n1,3,4\n")
    (kplab.folder / "b.csv").write_text("0,1\n5,-6\n")
    np.save(kplab.folder / "b.npy", np.eye(2))
    for command, a, b in [("gemm", "a", "b"), ("spmv", "matrix", "x")]:
        words = [f"--{a}", "a.csv", f"--{b}", "b.csv", "--heading", a, "--labels", a, "--output", "c.npy"]
        assert f"add --heading {b}" in kplab.run(command, *words, ranks=2).stderr
        assert np.load(kplab.folder / "c.npy").tolist() == [[-10, 13.5], [20, -21]]
    assert "as in --heading a, not 'b'" in kplab.refusal("gemm", "--a", "a.csv", "--heading", "b")
    assert "there is none" in kplab.refusal("gemm", "--labels", "a")
    assert "no text table" in kplab.refusal("gemm", "--a", "b.npy", "--labels", "a")


@pytest.mark.parametrize(
    ("command", "note"),
    [
        ("gemm --fill 1e-60", "float32 turns 1 value to 0"),
        ("dot --fill 1,16777219", "float32 changes 1 integer, such as 16777219"),
        ("pool --fill 0.1", None),
        ("spmv --fill 1e-60", None),
    ],
)
def test_a_fill_that_float32_loses_gets_one_note(kplab, command, note):
    result = kplab.run(*command.split(), "--n", 4, "--repeat", 1, ranks=2)
    assert result.returncode == 0 and result.stderr.count("--fill: ") == (note is not None)
    assert note is None or note in result.stderr


def test_a_sum_too_long_for_float32_is_called_that(kplab):
    def run(terms):
        return kplab.run("gemm", "--n", 1, "--k", terms, "--fill", "0.1,1", "--impl", "serial", "--repeat", 1)

    assert "too long" not in run(1000).stderr
    for terms, status in [(1_000_000, 0), (12_000_000, 1)]:
        result = run(terms)
        assert result.returncode == status
        assert f"a plain float32 sum of {terms} terms is too long to be accurate" in result.stderr


def test_a_mean_that_a_long_sum_spoilt_fails_with_that_cause(kplab):
    (kplab.folder / "plain.cpp").write_text("""
        #include <kplab/kernel.hpp>
        void kplab::v1::pool(Input image, Size, Size, Pooling, Output output) {
          float sum = 0;
          for (long i = 0; i < image.rows * image.cols; ++i) sum += image.data[i];
          output.data[0] = sum / (image.rows * image.cols);
        }""")
    words = ["pool", "--n", 512, "--kernel", 512, "--op", "avg", "--fill", 0.1, "--repeat", 1]
    result = kplab.run(*words, "--impl", "plain.cpp")
    assert result.returncode == 1 and result.stderr.count("sum of 262144 terms is too long") == 1
    assert kplab.run(*words, "--impl", "direct").returncode == 0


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
