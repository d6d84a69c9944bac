import pyarrow
import pytest
from pyarrow import parquet

from punsuite import limits
from punsuite.errors import InputError
from punsuite.files.tables import read_rows

LONG = "x" * 20_000
HOLDS_TWO_MEGABYTES = {
    "a repeated text": ([LONG] * 100, {}),
    "in one row's list": ([[LONG] * 100], {}),
    "in objects": ([{"n": 1, "parts": [{"text": LONG}]}] * 100, {}),
    "as differences": ([LONG] * 100, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
    "of fixed length": (pyarrow.array([LONG.encode()] * 100, pyarrow.binary(len(LONG))), {}),
    "a repeated number": ([7] * 250_000, {}),
}


@pytest.mark.parametrize("kind", HOLDS_TWO_MEGABYTES)
def test_the_limit_counts_what_a_small_file_holds(tmp_path, monkeypatch, kind):
    values, how = HOLDS_TWO_MEGABYTES[kind]
    path = tmp_path / "small.parquet"
    parquet.write_table(pyarrow.table({"response": values}), path, **how)
    assert path.stat().st_size < 50_000 and len(read_rows(path)) == len(values)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="small.parquet holds more than the limit"):
        read_rows(path)
