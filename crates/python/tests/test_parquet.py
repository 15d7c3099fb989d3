"""The binary's Parquet files against PyArrow's."""

import subprocess
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_array_equal

POINTS = np.random.default_rng(0).integers(-400, 400, (40, 3)) / 4
NAMES = [f'é\t"{row}"' for row in range(40)]
TABLES = {
    "columns": {name: POINTS[:, column] for column, name in enumerate("xyz")},
    "list": {"vector": POINTS.tolist()},
    "fixed list": {"vector": pa.FixedSizeListArray.from_arrays(POINTS.astype(np.float32).ravel(), 3)},
    "mixed": {
        "x": POINTS[:, 0].astype(np.float16),
        "when": np.arange(40).astype("datetime64[s]"),
        "y": [Decimal(str(value)) for value in POINTS[:, 1]],
        "note": [None, "new"] * 20,
        "z": POINTS[:, 2:].tolist(),
    },
}


@pytest.mark.parametrize(("layout", "compression"), list(zip(TABLES, ["snappy", "zstd", "gzip", "lz4"], strict=True)))
def test_points_in_and_results_out(binary, tmp_path, layout, compression):
    table = pa.table({"name": NAMES, **TABLES[layout]})
    pq.write_table(table, tmp_path / "points.parquet", compression=compression, row_group_size=16)
    np.save(tmp_path / "points.npy", POINTS)
    binary("knn", "--points", "points.parquet", "--id-column", "name", "--neighbors", 2, "-o", "found.parquet")
    found, wanted = pq.read_table(tmp_path / "found.parquet"), binary("knn", "--points", "points.npy", "--neighbors", 2)
    assert found["target"].to_pylist() == [NAMES[int(row)] for row in wanted[1]]
    assert_array_equal(found["distance"], wanted[2].astype(float))


def test_edges_keep_ids_of_64_bits(binary, tmp_path):
    ends = {"target": pa.array([2**64 - 1, 5], pa.uint64()), "source": [2**62 + 1, 7]}
    pq.write_table(pa.table({"weight": [0.5, 2], **ends}), tmp_path / "edges.parquet")
    assert binary("graph", "edges.parquet").T.tolist() == [["5", "7", "2.0"], [str(2**62 + 1), str(2**64 - 1), "0.5"]]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([1.0, None, 2.0], "row 2"),
        ([[1.0], [2.0, 3.0, 4.0], [5.0, 6.0]], "different lengths"),
        ([[1.0], [], [2.0]], "row 2"),
    ],
)
def test_gaps_are_refused(binary, tmp_path, cells, words):
    pq.write_table(pa.table({"x": cells}), tmp_path / "points.parquet")
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        binary("knn", "--points", "points.parquet", "--neighbors", 1)
    assert (refusal.value.returncode, words in refusal.value.stderr) == (1, True)
