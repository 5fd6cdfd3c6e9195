import csv
import datetime
import io
import re
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from lrlib import read_table
from lrlib.analysis.reading import rows as limits

WILD = Path(__file__).resolve().parents[3] / "shared" / "wild"
CLEAN = """name,city,height,age,passed
Zoë,München,1.62,23,yes
José,Köln,1.8,31,no
Anna,Köln,,27,yes
Jürgen,München,1.75,45,no
"""
EXPECTED = pd.read_csv(io.StringIO(CLEAN))
HEADER, *BODY = CLEAN.splitlines(keepends=True)


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(io.BytesIO(data), **options)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


CELLS = [list(EXPECTED), *EXPECTED.astype(object).replace({np.nan: None}).to_numpy().tolist()]
FIRMS = "firm,staff,y\nShell,90,1\nEni,30,0\nRepsol,26,1\nTotal,100,1\n"
LEEDS = "city,visits,outcome\nLeeds,many,died\n" + "York,1,lived\nYork,2,lived\n"
SAME_TABLE = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces round quotes": CLEAN.replace("Köln", ' "Köln" '),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,,\n"),
    "title": "Class of 2024, spring\n\n" + CLEAN,
    "padded title": "Results,,,,\nExported,12,,,\n" + CLEAN,
    "group names": "person,,body,,result\n" + CLEAN,
    "units": HEADER + "-,,m,years,-\n" + "".join(BODY),
    "totals": CLEAN + "Total,,5.17,126,\n",
    "header again": HEADER + "".join(BODY[:2]) + HEADER + "".join(BODY[2:]),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in the header": CLEAN.replace("\n", ",\n", 1),
    "trailing separator in the body": HEADER + "".join(BODY).replace("\n", ",\n"),
    **{f"missing as {m!r}": CLEAN.replace(",,", f",{m},") for m in ("?", "NA", " ", "-", "#N/A")},
    "spaces between columns": CLEAN.replace(",,", ",NA,").replace(",", "   ").replace("\n", " \n "),
    "xlsx": workbook(data=CELLS),
    "xlsx with a title": workbook(data=[["Results"], [], *CELLS]),
    "xlsx away from A1": workbook(data=[[], *([None, *row] for row in CELLS)]),
    "xlsx behind a cover": workbook(cover=[["Read me"]], data=CELLS),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_file_as_people_save_it_gives_the_clean_table(form):
    assert_frame_equal(read(SAME_TABLE[form]), EXPECTED)


@pytest.mark.parametrize("form", ["title", "units", "totals", "header again", "group names"])
def test_a_skipped_line_is_never_skipped_in_silence(form, caplog):
    (note,) = read(SAME_TABLE[form]).attrs["notes"]
    assert note.startswith("Skipped line") and caplog.messages == [note]


@pytest.mark.parametrize("title", ["Hours, by student\n\n", "Exported,today\nBy,Ann\n\n"])
def test_a_title_as_wide_as_the_table(title):
    assert read(title + "hours,passed\n1,0\n2,1\n").to_dict("list") == {
        "hours": [1, 2],
        "passed": [0, 1],
    }


def test_gbk():
    text = "姓名,年龄,通过\n张三,20,是\n李四,30,否\n"
    assert_frame_equal(read(text.encode("gbk")), pd.read_csv(io.StringIO(text)))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("word", ["Peña", "Straße", "€uro", "µg", "m²", "Città", "°C"])
def test_a_lone_accent(word, encoding):
    others = "Bob,34,passed\nAnn,41,failed\nCarol,29,passed\n" * 3
    assert read(f"name,age,result\n{word},1,passed\n{others}".encode(encoding))["name"][0] == word


def test_a_few_chinese_words_and_an_encoding_that_must_be_named():
    assert read(("name,sex\n" + "A. Smith,男\nB. Jones,女\n" * 25).encode("gbk")).sex[0] == "男"
    russian = ("пол,y\n" + "муж,1\nжен,0\n" * 25).encode("cp1251")
    with pytest.raises(ValueError, match="--encoding"):
        read(russian)
    assert list(read(russian, encoding="cp1251")) == ["пол", "y"]


def test_shift_jis():
    text = "名前,年齢,合格\nタナカ,20,はい\nスズキ,30,いいえ\n"
    assert_frame_equal(read(text.encode("shift_jis")), pd.read_csv(io.StringIO(text)))


def test_a_guessed_encoding_is_shown_by_a_word_of_the_file():
    (note,) = read(CLEAN.encode("cp1252")).attrs["notes"]
    assert "cp1252, which gives ‘Zoë’" in note and "--encoding" in note


def test_an_accent_far_down_the_file_decides_the_encoding():
    table = read(("a,b\n" + "some words,1\n" * 20_000 + "café,2\n").encode())
    assert table["a"].iloc[-1] == "café"


def test_a_path_and_an_upload_read_twice_agree(tmp_path):
    (tmp_path / "a.csv").write_bytes(CLEAN.encode())
    upload = io.BytesIO(CLEAN.encode())
    upload.name = "a.csv"
    for source in (tmp_path / "a.csv", str(tmp_path / "a.csv"), upload, upload):
        assert_frame_equal(read_table(source), EXPECTED)


@pytest.mark.parametrize(
    "content, message",
    [
        ("".join(BODY), "--no-header"),
        ("unknown,2,3\n4,5,6\n7,8,9\n", "--no-header"),
        ("a,x\nb,x\na,y\nb,y\n", "--no-header"),
        (CLEAN + "Doe, John,Bonn,1.7,30,no\n", "Line 6 has 6 fields, not 5"),
        (CLEAN + "Doe, John,Bonn,1.7,30,\n", "Line 6 has 6 fields, not 5"),
        (CLEAN + "John,1.7,30,no\n", "Line 6 has 4 fields, not 5.*--fill"),
        ("a,b\n1,2,3\n4,5,6\n", "Line 2 has 3 fields, not 2"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Line 2 has a stray quotation mark"),
        ("a;b\n1.234;x\n2.500;y\n", "--decimal"),
        ("Ann,red,yes\nBob,blue,no\nCy,blue,yes\n", "--no-header"),
        ('picks,income\n"1,2","52,000"\n3,"48,500"\n', "'income'.*--decimal"),
        ("picks;income\n1,2;52,000\n3;48,500\n", "'income'.*--decimal"),
        ("picks;income\n1.2;52.000\n3;48.500\n", "'income'.*--decimal"),
        ('dose,y\n"1,125",0\n"2,375",1\n', "'dose'.*--decimal"),
        ("a;b\n1.5;x\n1,5;y\n", "'a'.*--decimal"),
        ("rate,x\n12%,1\n0.12,2\n", "line 3 has '0.12'"),
        (FIRMS, r"Line 5 .* totals, or data.*skip_lines=\[5\].*header=True, skip=0"),
        (LEEDS, r"Line 2 .* units .*, or data.*skip_lines=\[2\]"),
        (workbook(train=CELLS, test=CELLS[:4]), "‘train’ and ‘test’.*--sheet"),
        ("a,b\n<0.5,<0.1\n1.5,2.1\n2.5,3.1\n", "Line 2 .* or data"),
        (FIRMS.replace("Total,100", "Mean,49") + "Source: us,,\n", "Line 5 .* totals"),
        ("name  age  y\nAnn Lee  30  1\nBob Ray  40  0\n", "Line 2 has 4 fields, not 3"),
        ("", "no rows"),
        (HEADER, "no rows of data"),
        (b"PK\x03\x04 cut short", "workbook cannot be read"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "no kind of file"),
    ],
)
def test_doubt_is_refused_with_its_cause(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_options_settle_the_doubt():
    assert read("".join(BODY), header=False)["column_4"].tolist() == [23, 31, 27, 45]
    assert list(read("name,2023,2024\na,1,2\nb,3,4\n", header=True)) == ["name", "2023", "2024"]
    assert read("a;b\n1.234;x\n", decimal=",")["a"][0] == 1234
    assert read("a;b\n1.234;x\n", decimal=".")["a"][0] == 1.234
    assert read(CLEAN + "John,Bonn\n", fill=True).iloc[-1].isna().sum() == 3
    assert_frame_equal(read("a,b,c,d,e\n" + CLEAN, skip=1), EXPECTED)
    assert_frame_equal(read(CLEAN.replace(",", ":"), sep=":"), EXPECTED)
    assert_frame_equal(read(CLEAN.encode("cp850"), encoding="cp850"), EXPECTED)
    assert list(read(workbook(big=CELLS, small=[["x"], [1]]), sheet="small")) == ["x"]


@pytest.mark.parametrize(
    "cells, values",
    [
        (["1,234.5", "2"], [1234.5, 2]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["$1,200", "$30"], [1200, 30]),
        (["$5", "($500)", "1.5-"], [5, -500, -1.5]),
        (["12%", "0"], [12, 0]),
        (["7", "unknown"], [7, np.nan]),
        (["12 %", "−3%"], [12, -3]),
        (["None", "Some"], ["None", "Some"]),
        (["+", "-"], ["+", "-"]),
        (["1-", "3"], ["1-", "3"]),
        ([f"{k} kg" for k in range(12)], list(range(12))),
        (["1", "3+"], ["1", "3+"]),
        (["02134", "10001"], ["02134", "10001"]),
        (["2024_01", "2024_02"], ["2024_01", "2024_02"]),
        (["$1", "€1"], ["$1", "€1"]),
    ],
)
def test_values(cells, values):
    text = "a,b\n" + "".join(f'"{cell}",1\n' for cell in cells)
    np.testing.assert_equal(read(text)["a"].tolist(), values)


@pytest.mark.parametrize("slip", ["about 7", "<0.5", "12 kg", "9A", "X"])
def test_a_word_among_many_numbers_is_never_lost_unasked(slip):
    text = "a,b\n" + "".join(f"{i},x\n" for i in range(20)) + f"{slip},x\n"
    with pytest.raises(ValueError, match=f"line 22 has '{slip}'.*--numbers.*--text"):
        read(text)
    assert read(text, numbers=["A"])["a"].isna().tolist() == [False] * 20 + [True]
    assert read(text, text="a")["a"].tolist()[-2:] == ["19", slip]


@pytest.mark.parametrize("text", [FIRMS, LEEDS, *map(SAME_TABLE.get, ["totals", "header again"])])
def test_with_header_and_skip_given_no_row_is_dropped(text):
    table = read(text, header=True, skip=0)
    assert len(table) == text.count("\n") - 1 and not table.attrs["notes"]


PRICES = "shop,price,sold,y\n" + "".join(f"s{k},{k}.33,{k % 3},{k % 2}\n" for k in range(300))


@pytest.mark.parametrize(
    "foot",
    [",44950,300,150", ",44950,,", "All shops,44949,300,0.5", "Итого,44949,300,\nSource: us,,,"],
)
def test_totals_are_known_by_adding_up_whatever_their_label(foot):
    table = read(f"{PRICES}{foot}\n")
    assert table["price"].max() == 299.33 and "302, a row of totals" in table.attrs["notes"][0]


def test_a_row_of_which_only_half_adds_up_is_in_doubt():
    with pytest.raises(ValueError, match="Line 302 .* totals, or data"):
        read(PRICES + ",44949,,0.5\n")


def test_counts_that_add_up_by_chance_are_data():
    rng = np.random.default_rng(0)
    for _ in range(100):
        table = pd.DataFrame(rng.geometric(0.4, (rng.integers(3, 30), 3)) - 1).add_prefix("x")
        assert len(read(table.to_csv(index=False))) == len(table)


def test_a_line_in_doubt_can_be_passed_over():
    assert read(FIRMS, skip_lines=[5])["staff"].tolist() == [90, 30, 26]


def test_thousands_in_a_file_whose_commas_and_points_agree():
    assert read('a,b\n"52,000",1.5\n')["a"][0] == 52000


@pytest.mark.parametrize("sep", " \t,;")
@pytest.mark.parametrize("names", [('"1" ', '"2" '), ("", "")])
def test_what_r_writes_with_write_table(sep, names):
    text = '"x" "y"\n{}2.5 "no"\n{}3.5 "yes"\n'.format(*names).replace(" ", sep)
    assert read(text)[["x", "y"]].to_dict("list") == {"x": [2.5, 3.5], "y": ["no", "yes"]}


def test_row_names_that_are_words_and_values_that_hold_spaces():
    table = read('"mpg" "am"\n"Mazda RX4" 21 1\n"Datsun 710" 22.8 0\n')
    assert table.to_numpy().tolist() == [["Mazda RX4", 21, 1], ["Datsun 710", 22.8, 0]]
    assert list(read("full name,age\nAnn Lee,3\nBob Ray,4\n")) == ["full name", "age"]


@pytest.mark.parametrize(
    "text",
    [
        '# x y\n2.5 a"b\n3.5 c\n',
        '"x" "y"\n"1" 2,5 "a\\"b"\n"4" 3,5 "c"\n',
        '"x","y"\n"1",2.5,"a""b"\n"4",3.5,"c"\n',
    ],
)
def test_other_ways_in_which_numpy_and_r_write(text):
    assert read(text)[["x", "y"]].to_dict("list") == {"x": [2.5, 3.5], "y": ['a"b', "c"]}


def test_one_stata_label_among_numbers(tmp_path):
    table = pd.DataFrame({"age": [*range(20, 40), 99]})
    table.to_stata(tmp_path / "a.dta", write_index=False, value_labels={"age": {99: "refused"}})
    with pytest.raises(ValueError, match="'refused'.*--numbers"):
        read_table(tmp_path / "a.dta")
    ages = read_table(tmp_path / "a.dta", numbers="age")["age"]
    np.testing.assert_equal(ages.tolist(), [*range(20, 40), np.nan])


def test_a_workbooks_cells_keep_their_type():
    day = datetime.date(2024, 3, 1)
    cells = [["dose", "seen", "ok"], [1.125, day, True], ["1,5", None, False], [2.375, day, True]]
    table = read(workbook(data=cells))
    assert table["dose"].tolist() == [1.125, 1.5, 2.375]
    assert table["seen"][0] == pd.Timestamp(day) and pd.isna(table["seen"][1])
    assert table["ok"].tolist() == ["True", "False", "True"]


def edited(cells, *merges, computed=True):
    book = openpyxl.load_workbook(io.BytesIO(workbook(notes=[["=1+1"]], data=cells)))
    book.calculation.fullCalcOnLoad = not computed
    for merge in merges:
        book["data"].merge_cells(merge)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_merged_cells():
    cells = [["Wards"], ["ward", "x", "z"], ["A", 1, 5], [None, 2, 6], ["B", 3, None]]
    assert read(edited(cells, "A1:C1", "A3:A4"))["ward"].tolist() == ["A", "A", "B"]
    with pytest.raises(ValueError, match="Line 5 has a merged cell"):
        read(edited(cells, "B5:C5"))


@pytest.mark.parametrize(
    "value, computed, result", [("", True, None), ("0", False, None), ("4", True, 4)]
)
def test_a_formula_counts_only_if_it_was_computed(value, computed, result):
    book = zipfile.ZipFile(io.BytesIO(edited([["x", "y"], [2, "=A2*2"]], computed=computed)))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in book.namelist():
            cached = f"<f>A2*2</f><v>{value}</v>".encode()
            copy.writestr(name, re.sub(rb"<f>A2\*2</f><v\s*(/>|></v>)", cached, book.read(name)))
    if result is None:
        with pytest.raises(ValueError, match="Cell B2 holds a formula"):
            read_table(file)
    else:
        assert read_table(file)["y"][0] == result


def test_without_calamine_a_workbook_says_what_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ValueError, match="needs the package python-calamine"):
        read(workbook(data=CELLS))


def test_an_excel_97_workbook():
    assert_frame_equal(read_table(Path(__file__).with_name("class.xls")), EXPECTED)


@pytest.mark.parametrize("version", [114, 118])
def test_stata(version, tmp_path, monkeypatch):
    table = pd.DataFrame({"x": [2.5, np.nan], "y": pd.Categorical(["no", "yes"])})
    table.to_stata(tmp_path / "survey.dta", write_index=False, version=version)
    found = read_table(tmp_path / "survey.dta")
    np.testing.assert_equal(found.to_dict("list"), table.to_dict("list"))
    monkeypatch.setattr(limits, "MAX_CELLS", 3)
    with pytest.raises(ValueError, match="more cells than the limit"):
        read_table(tmp_path / "survey.dta")


def test_arff(monkeypatch):
    text = (
        "% a remark\n@RELATION r\n@attribute x numeric\n@attribute y {0,1}\n@data\n1,0\n?,1\n3,?\n"
    )
    np.testing.assert_equal(
        read(text).to_dict("list"), {"x": [1, np.nan, 3], "y": ["0", "1", np.nan]}
    )
    quoted = text.replace("{0,1}\n@data\n", "{'a,b',0,1}\n@data\n4,'a,b'\n% 1,2,3\n5,1,\n")
    assert len(read(quoted)) == 5
    with pytest.raises(ValueError, match="Line 9 has 3 fields, not 2"):
        read(text + "1,1,0\n")
    with pytest.raises(ValueError, match="ARFF file cannot be read .String attributes"):
        read(text.replace("numeric", "string"))
    monkeypatch.setattr(limits, "MAX_CELLS", 3)
    with pytest.raises(ValueError, match="more cells than the limit"):
        read(text)


def test_unnamed_and_repeated_columns_are_kept():
    assert list(read(",a,a\n0,1,2\n1,3,4\n")) == ["column_1", "a", "a_3"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    rows=st.lists(
        st.tuples(
            st.floats(-1e6, 1e6).map(lambda x: round(x, 2)),
            st.text('ab ,;"\t\n', max_size=6).map("x{}x".format),
            st.integers(-999, 999),
        ),
        min_size=1,
        max_size=12,
    ),
    sep=st.sampled_from(",;\t"),
    mark=st.sampled_from(".,"),
    title=st.sampled_from(["", "My data\r\n"]),
)
def test_what_the_csv_module_writes_comes_back(rows, sep, mark, title):
    writer = csv.writer(text := io.StringIO(), delimiter=sep, quoting=csv.QUOTE_ALL)
    writer.writerow(["size", "word", "count"])
    writer.writerows((str(x).replace(".", mark), word, n) for x, word, n in rows)
    table = read(title + text.getvalue())
    assert list(table.itertuples(index=False, name=None)) == rows


def test_limits(monkeypatch):
    with pytest.raises(ValueError, match="more columns than the limit"):
        read(",".join(["a"] * 3000))
    monkeypatch.setattr(limits, "MAX_CELLS", 20)
    with pytest.raises(ValueError, match="more cells than the limit"):
        read(workbook(data=CELLS))
    monkeypatch.setattr(limits, "MAX_BYTES", 50)
    with pytest.raises(ValueError, match="larger than the limit"):
        read(CLEAN)


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_not_opened(monkeypatch):
    file = io.BytesIO(workbook(data=CELLS))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(b" " * 2**20)
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(ValueError, match="unpacks to more than the limit of 200 MB"):
        read_table(file)


@pytest.mark.skipif(not WILD.is_dir(), reason="needs ../shared/wild")
@pytest.mark.parametrize(
    "name, header, shape, missing",
    [
        ("Telco-Customer-Churn.csv", None, (7043, 21), 11),
        ("titanic-train.csv", None, (891, 12), 177 + 687 + 2),
        ("breast-cancer-data.csv", None, (569, 32), 0),
        ("processed.cleveland.data", False, (303, 14), 6),
        ("西瓜数据集3.0.csv", None, (17, 9), 0),
    ],
)
def test_wild_files(name, header, shape, missing):
    table = read_table(WILD / name, header=header)
    assert (table.shape, table.isna().sum().sum()) == (shape, missing)
