import csv
import datetime
import gzip
import io
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from punsuite import limits
from punsuite.errors import InputError
from punsuite.files.delimited import read_delimited
from punsuite.files.json_rows import read_json
from punsuite.files.rows import DateText
from punsuite.files.tables import read_rows, recover_rows

NAME = Path("file")
COLUMNS = ("id", "response")
RECORDS = [
    {"id": "007", "response": "café, “au” lait; it’s"},
    {"id": "008", "response": 'two\nlines with "quotes"'},
    {"id": "009", "response": "None"},
    {"id": "010", "response": "NA"},
]


def as_csv(records=RECORDS, **style):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(records[0]), **{"lineterminator": "\n", **style})
    writer.writeheader()
    writer.writerows(records)
    return out.getvalue()


def as_jsonl(records=RECORDS):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def by_column(cell):
    return json.dumps({name: cell([record[name] for record in RECORDS]) for name in COLUMNS})


def saved(tmp_path, content, name="file.txt"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def plain(rows):
    return [{name: row.text(name) for name in COLUMNS} for row in rows]


FORMS = {
    "csv": as_csv(),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "pipes": as_csv(delimiter="|"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "spaces round quotes": as_csv(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "declared delimiter": "sep=;\n" + as_csv(delimiter=";"),
    "crlf": as_csv().replace("\n", "\r\n"),
    "cr": as_csv().replace("\n", "\r"),
    "titles": "Model,gpt\nReplies, spring batch\n,\n\n" + as_csv() + "\n,\n",
    "header case": as_csv().replace("id,response", " ID , Response "),
    "concatenated": as_csv(RECORDS[:2]) + "\ufeff" + as_csv([dict(reversed(each.items())) for each in RECORDS[2:]]),
    "fenced": "```csv\n" + as_csv() + "```\n",
    "bom": as_csv().encode("utf-8-sig"),
    "utf-16": as_csv(delimiter="\t").encode("utf-16"),
    "utf-16 with no mark": as_jsonl().encode("utf-16-be"),
    "cp1252": as_csv().encode("cp1252"),
    "mac roman": as_csv().encode("mac_roman"),
    "gzip": gzip.compress(as_jsonl().encode()),
    "jsonl": as_jsonl(),
    "array": json.dumps(RECORDS, indent=2),
    "arrays": json.dumps(RECORDS[:1]) + "[]" + json.dumps(RECORDS[1:], indent=1),
    "objects": "".join(json.dumps(record, indent=4) for record in RECORDS),
    "comma after the last": json.dumps(RECORDS)[:-1] + ",]",
    "wrapped": json.dumps({"id": "run", "config": {"a": 1}, "results": RECORDS}),
    "stringified": "\n".join(json.dumps(json.dumps(record)) for record in RECORDS),
    "printed": "\n".join(map(repr, RECORDS)),
    "columns": by_column(list),
    "pandas": by_column(lambda cells: dict(enumerate(cells))),
    "pandas split": json.dumps({"columns": COLUMNS, "data": [list(record.values()) for record in RECORDS]}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_records(tmp_path, form):
    assert plain(read_rows(saved(tmp_path, FORMS[form]), columns=COLUMNS)) == RECORDS


def test_a_header_is_found_with_no_expected_columns(tmp_path):
    rows = read_rows(saved(tmp_path, "A title\n\n,a,b\n0,1,2\n1,3,4\n"))
    assert [row.values for row in rows] == [
        {"column 1": "0", "a": "1", "b": "2"},
        {"column 1": "1", "a": "3", "b": "4"},
    ]
    assert rows[1].place.endswith("file.txt, line 5")


def test_parquet(tmp_path):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), tmp_path / "file.parquet")
    assert plain(read_rows(tmp_path / "file.parquet")) == RECORDS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("человек за бортом, яичница болтунья", "cp1251"), ("猫の手も借りたい、さるも木から落ちる", "cp932")],
)
def test_other_code_pages_are_guessed_aloud(tmp_path, caplog, monkeypatch, text, encoding):
    monkeypatch.setattr("punsuite.files.encoding.logger.handlers", [caplog.handler])
    path = saved(tmp_path, f"id\tresponse\n1\t{text}\n".encode(encoding))
    assert read_rows(path)[0].text("response") == text
    assert "PUNSUITE_ENCODING" in caplog.text


def test_an_unclear_code_page_is_refused(tmp_path):
    with pytest.raises(InputError, match="encoding is unclear"):
        read_rows(saved(tmp_path, "id,response\n1,福到了\n".encode("gbk")))


def test_a_code_page_can_be_named(tmp_path, monkeypatch):
    path = saved(tmp_path, "id,response\n1,żółw\n".encode("cp1250"))
    monkeypatch.setenv("PUNSUITE_ENCODING", "cp1250")
    assert read_rows(path)[0].text("response") == "żółw"


NESTED = [{**record, "doc": {"id": "inner", "answer": "gold"}, "list": [{"id": "x"}]} for record in RECORDS]


@pytest.mark.parametrize(
    "dump",
    [
        as_jsonl,
        json.dumps,
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: json.dumps({"results": rows}, indent=1),
    ],
)
def test_a_file_cut_anywhere_gives_its_whole_records_and_no_others(tmp_path, dump):
    text = dump(NESTED)
    counts = []
    for cut in range(len(dump(NESTED[:1])), len(text)):
        rows = [row.values for row in read_json(text[:cut], tmp_path, {"id", "response"}).rows]
        assert rows == NESTED[: len(rows)]
        counts.append(len(rows))
    assert counts == sorted(counts) and counts[0] >= 1 and counts[-1] == len(NESTED)


@pytest.mark.parametrize("joint", ["", "\n", "\0\0\0\n", "\nTraceback (most recent call last):\n"])
def test_records_after_a_cut_off_one_are_recovered(tmp_path, joint):
    first, broken, rest = as_jsonl(NESTED[:1]), as_jsonl(NESTED[1:2]), as_jsonl(NESTED[2:])
    for cut in range(1, len(broken) - 1):
        table = read_json(first + broken[:cut] + joint + rest, tmp_path, {"id", "response"})
        assert [row.values for row in table.rows] == [NESTED[0], *NESTED[2:]]
        assert "line 2" in table.damage[0]


def test_a_cut_off_cell_costs_its_row_only(tmp_path):
    path = saved(tmp_path, 'id,response\n1,one\n2,"cut off, in\nthe middle\n3,"three, 3"\n4,"cut')
    table = recover_rows(path, columns=COLUMNS)
    assert plain(table.rows) == [{"id": "1", "response": "one"}, {"id": "3", "response": "three, 3"}]
    assert ["line 3" in table.damage[0], "line 6" in table.damage[1]] == [True, True]
    with pytest.raises(InputError, match="line 3: a quoted cell is cut off"):
        read_rows(path)


def test_an_unquoted_delimiter_is_damage_and_never_a_shorter_reply(tmp_path):
    table = recover_rows(saved(tmp_path, "id,response\n1,ready, steady\n2,go\n"), columns=COLUMNS)
    assert plain(table.rows) == [{"id": "2", "response": "go"}] and "line 2: 3 cells" in table.damage[0]


def test_a_last_row_that_stops_short_is_damage(tmp_path):
    table = recover_rows(saved(tmp_path, "id,response,seconds\n1,one,2\n2,tw"), columns=COLUMNS)
    assert len(table.rows) == 1 and "line 3" in table.damage[0]


def test_quotes_inside_an_unquoted_cell_are_text(tmp_path):
    rows = read_rows(saved(tmp_path, 'id\tresponse\n1\t"Big deal" is it\n2\t6" tall\n'))
    assert [row.text("response") for row in rows] == ['"Big deal" is it', '6" tall']


def test_a_repeated_column_is_ambiguous(tmp_path):
    with pytest.raises(InputError, match="two columns are named 'Response'"):
        read_rows(saved(tmp_path, "id,response,Response\n1,a,b\n"), columns=COLUMNS)


@given(st.lists(st.text('ab ,;"\n\t{}', max_size=12), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_is_read_back(texts, delimiter):
    records = [{"id": str(index), "response": text} for index, text in enumerate(texts)]
    table = read_delimited(as_csv(records, delimiter=delimiter), NAME, set(COLUMNS))
    assert [row.values for row in table.rows] == records and not table.damage


@given(st.lists(st.sampled_from([*"{}[]\",:\n\\'#a1 \0", '"id"', '"data"', '{"id":1}', "null"]), max_size=30))
def test_no_text_raises_anything_but_an_input_error(pieces):
    for read in (read_json, read_delimited):
        try:
            table = read("".join(pieces), NAME, {"id", "key"})
        except InputError:
            continue
        assert all(isinstance(row.values, dict) for row in table.rows)


@pytest.mark.parametrize("depth", [limits.MAX_NESTING + 1, 100_000])
@pytest.mark.parametrize("joint", [",", "\n"])
def test_a_record_nested_past_the_limit_costs_that_record(tmp_path, depth, joint):
    deep = '{"id": "2", "response": ' + '{"id":' * depth + "1" + "}" * depth + "}"
    table = recover_rows(saved(tmp_path, joint.join([json.dumps(RECORDS[0]), deep, json.dumps(RECORDS[2])])))
    assert plain(table.rows) == [RECORDS[0], RECORDS[2]] and "limit of 100 levels" in table.damage[0]


@pytest.mark.parametrize("content", [b"x" * 2000, gzip.compress(b"x" * 2000)])
def test_the_size_limit_holds_after_decompression(tmp_path, monkeypatch, content):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        read_rows(saved(tmp_path, content))


@pytest.mark.parametrize("content", [b"\xd0\xcf\x11\xe0 old Excel", b"PK\x03\x04 cut", b"PAR1 cut", b"\x1f\x8b cut"])
def test_an_unreadable_format_is_named(tmp_path, content):
    with pytest.raises(InputError, match="file.txt"):
        read_rows(saved(tmp_path, content))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def test_a_workbook_gives_what_its_cells_show(tmp_path):
    cells = [7.0, 0.1 + 0.2, True, "=equal rights", datetime.datetime(2024, 1, 2), None, 7]
    rows = [["A title"], [], ["ID", "Response"], *([index, cell] for index, cell in enumerate(cells)), [None, None]]
    book = workbook(tmp_path / "a.xlsx", notes=[["read", "me"]], replies=rows)
    book["replies"]["B10"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    found = read_rows(tmp_path / "a.xlsx", columns=COLUMNS)
    assert [row.text("response") for row in found] == ["7", "0.3", "TRUE", "=equal rights", "2024-01-02", "", "007"]
    assert isinstance(found[4].get("response"), DateText) and found[0].place.endswith("sheet 'replies', row 4")


def test_two_fitting_sheets_must_be_told_apart(tmp_path):
    workbook(tmp_path / "a.xlsx", one=[COLUMNS, ["1", "x"]], two=[COLUMNS, ["1", "y"]])
    with pytest.raises(InputError, match="a.xlsx#one"):
        read_rows(tmp_path / "a.xlsx", columns=COLUMNS)
    assert read_rows(tmp_path / "a.xlsx#two")[0].text("response") == "y"
