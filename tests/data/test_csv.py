"""CSV files as Excel, R and pandas write them: the clean file's result, or a message naming the cause."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.drive import sitting
from xor_tui.data.loading import STORED_CELLS, load, open_file
from xor_tui.data.source import MOST_ROWS, CsvFile, UnclearInputs
from xor_tui.data.tables.csv_file import column_names, read_csv
from xor_tui.errors import Refusal
from xor_tui.files import decode

XOR = "0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
ROWS = "0.5,1,no\n1.5,-2,yes\n2,3.25,yes\n4,0,no\n"
CLEAN = "a,b,kind\n" + ROWS
POINTS = [[0.5, 1], [1.5, -2], [2, 3.25], [4, 0]]
CLASSES = [False, True, True, False]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "data.csv"

    def read(content, **choices):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        found, data = read_csv(CsvFile(str(path), **choices))
        return data.points.tolist(), data.labels.tolist(), found

    return read


def indexed(rows, index="0123"):
    return "".join(f"{name},{row}\n" for name, row in zip(index, rows.splitlines()))


def continental(text, separator=";"):
    return text.replace(",", separator).replace(".", ",")


R_CSV = '"","a","b","kind"\n"1",0.5,1,"no"\n"2",1.5,-2,"yes"\n"3",2,3.25,"yes"\n"4",4,0,"no"\n'
NAMED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": continental(CLEAN),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": continental(CLEAN, "\t"),
    "aligned": "  a     b kind\n0.5     1   no\n1.5    -2  yes\n  2  3.25  yes\n  4     0   no\n",
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "Mac line ends": CLEAN.replace("\n", "\r"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n") + ",,\n  \n",
    "spaces": CLEAN.replace(",", " , "),
    "quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "mixed case": "a,b,kind\n0.5,1,No\n1.5,-2,YES\n2,3.25,yes.\n4,0, no\n",
    "title": "My data\n\n" + CLEAN,
    "padded title": "My data,,\n,,\n" + CLEAN,
    "title with commas": "Results, week 3, second try\n" + CLEAN,
    "export details": "Author,Ann,\nYear,2024,\nRows,4\n" + CLEAN,
    "comments": "# made today\n" + CLEAN + "# the end\n",
    "units": "a,b,kind\ncm,cm,\n" + ROWS,
    "Excel's separator line": "sep=;\n" + continental(CLEAN),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "separator after the rows only": "a,b,kind\n" + ROWS.replace("\n", ",\n"),
    "dates": "day,a,b,kind\n" + indexed(ROWS, ["01.02.2024"] * 4),
    "id": "ID,a,b,kind\n" + indexed(ROWS, "7391"),
    "write.csv": R_CSV,
    "write.csv2": continental(R_CSV),
    "write.table": R_CSV[3:].replace(",", " "),
    "write.table with tabs": R_CSV[3:].replace(",", "\t"),
    "write.table with decimal commas": continental(R_CSV[3:], " "),
    "to_csv": ",a,b,kind\n" + indexed(ROWS),
    "to_csv after concat": ",a,b,kind\n" + indexed(ROWS, "0101"),
    "to_csv twice": ",Unnamed: 0,a,b,kind\n" + indexed(indexed(ROWS)),
    "StudentID": "StudentID,a,b,kind\n" + indexed(ROWS, "7391"),
    "an id that repeats": "subject_id,a,b,kind\n" + indexed(ROWS, "1122"),
    "ARFF": "% it's \"mine\"\r\n@RELATION r\n@attribute 'a' real\n@attribute b real % cm\n"
    + "@attribute kind{no,yes}\n@data\n% 1,2,no\n"
    + ROWS.replace("yes", "'yes' % sure, 100%")
    + "%\n%\n%\n",
    "savetxt": "# " + CLEAN,
}
UNNAMED = {
    "no header": ROWS,
    "decimal commas": continental(ROWS),
    "title": "My data\n" + ROWS,
    "padded title": "My data,,\n" + ROWS,
    "to_csv of an array": ",0,1,2\n" + indexed(ROWS),
    "to_csv of an array without the index": "0,1,2\n" + ROWS,
    "to_csv of an array and labels": "0,1,kind\n" + ROWS,
    "years": "2023,2024,kind\n" + ROWS,
}


@pytest.mark.parametrize("form", NAMED)
def test_forms_with_names_read_like_the_clean_file(read, form):
    points, classes, found = read(NAMED[form])
    assert (points, classes, found.columns, found.label) == (POINTS, CLASSES, ("a", "b"), "kind")


@pytest.mark.parametrize("form", UNNAMED)
def test_forms_without_names_read_like_the_clean_file(read, form):
    assert read(UNNAMED[form])[:2] == (POINTS, CLASSES)


@pytest.mark.parametrize("header", ["", "x1,x2,y\n", "0,1,2\n", "0,1,y\n"])
@pytest.mark.parametrize("separator", ",;\t ")
def test_xor_table(read, header, separator):
    assert read((header + XOR).replace(",", separator))[:2] == (CORNERS, CLASSES)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("x,y\n1.234,0\n2.345,1\n", [[1.234], [2.345]]),
        ("x;y\n1,234;0\n2,345;1\n", [[1.234], [2.345]]),
        ('x,y\n"1,234",0\n"0,5",1\n', [[1.234], [0.5]]),
        ("x,y\n1e-3,n\n−2,y\n", [[0.001], [-2]]),
        ("0,1,yes\n0,0,no\n1,1,no\n", [[0, 1], [0, 0], [1, 1]]),
        (",0,1\n0,5,0\n1,6,1\n2,7,1\n", [[5], [6], [7]]),
        (",b,y\n0.5,1,0\n1.5,2,1\n", [[0.5, 1], [1.5, 2]]),
        ('x,note,y\n1,"a, b\nc",0\n2,"5"" nail",1\n', [[1], [2]]),
    ],
)
def test_numbers(read, text, points):
    assert read(text)[0] == points


@pytest.mark.parametrize(
    ("encoding", "first", "second"),
    [
        ("utf-8", "thé", "café"),
        ("utf-8", "猫", "犬"),
        ("utf-8", "👨\u200d🔧 ✅", "→"),
        ("utf-8-sig", "thé", "café"),
        ("utf-16", "кошка", "猫"),
        ("utf-16-le", "thé", "café"),
        ("cp1252", "mâle", "femelle"),
        ("cp1252", "größer", "klein"),
        ("cp1252", "café", "tea"),
    ],
)
def test_encodings(read, encoding, first, second):
    text = continental(CLEAN).replace("yes", first).replace("no", second)
    points, classes, found = read(text.encode(encoding), positive=first.upper())
    assert (points, classes, found.columns) == (POINTS, CLASSES, ("a", "b"))


@pytest.mark.parametrize(
    "text", ["", "1", "é", "猫", "😀", 'title = "Größe ±1"\n', '{"name": "排他的論理和"}']
)
def test_utf8_is_unchanged(text):
    assert decode(text.encode(), Path("file")) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no row of numbers"),
        ("a,b,kind\n", "no row of numbers"),
        ("1\n2\n", "2 to 200 columns"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x00\x00\x00", "not a text file"),
        (CLEAN + "1,yes\n", "Line 6 has 2 cells"),
        ("id,a,y\n#1,1,0\n#2,1\n#3,2,1\n", "Line 3 has 2 cells"),
        ("2024\n\t2024", "Line 1 has 1 cell"),
        ("a,b,kind\n0,5,1,5,no\n1,5,2,5,yes\n", "Line 1 has 3 cells where the other rows have 5"),
        ("a,b,kind\n0,5,1,no\n0,7,2,yes\n", "Line 1 has 3 cells where the other rows have 4"),
        ("a,b,c,kind\n" + ROWS, "Line 1 has 4 cells"),
        (CLEAN.replace("-2,", '-2,"'), "Line 3 .* quote"),
        (CLEAN.replace("0.5", "#DIV/0!"), "Line 2, column 'a': '#DIV/0!' is not a number"),
        (CLEAN.replace("0.5,1", "lost,gone"), "Line 2, column 'a': 'lost'"),
        (ROWS.replace("0.5", "O.5"), "Line 1, column 'column 1': 'O.5'"),
        (CLEAN + CLEAN, "Line 6, column 'a'"),
        (CLEAN.replace("0.5", "inf"), "'inf' is not a number"),
        (CLEAN.replace("0.5", "1e99"), "limit of 1e15"),
        ("a;y\n1,5;0\n2.5;1\n", "one decimal mark"),
        ('a,y\n"1,234",0\n567,1\n', "a decimal or a thousand"),
        ("a;b;y\n1,234;0.5;0\n567;1.5;1\n", "a decimal or a thousand"),
        ("a\tb\ty\n1.234\t0,5\t0\n567\t1,5\t1\n", "a decimal or a thousand"),
        ("x1,x2,y\n0,0,\n0,1,\n", "No row has a label"),
        (CLEAN.replace("0.5", "1e-400"), "nearer to 0 than"),
        (CLEAN.replace("0.5", "1e-99999999999999999999999"), "nearer to 0 than"),
        (CLEAN.replace("0.5", "0." + "1" * 500), "400 characters"),
        ("a,y\nyes,0\nno,1\nmaybe,1\n", "Line 4, column 'a': 'maybe'"),
        ("@attribute a real\n@attribute y real\n@data\n" + XOR, "declares 2 attributes"),
        ("@attribute a real\n@attribute y real\n@data\n%\n1,0\n2,1\nx,1\n", "Line 7, column 'a'"),
        *(
            (CLEAN.replace("yes", word).encode(page), "Save the file as UTF-8")
            for page, word in [("cp1251", "да"), ("cp1253", "γάτα"), ("gbk", "合格"), ("cp1250", "mały")]
        ),
        ("a,a,y\n" + XOR, "same name"),
        ("a,y\n1,cat\n2,dog\n", r"--positive.*cat, dog"),
        ("a,b,y\n1,NA,0\nNA,2,1\n", "every row"),
    ],
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_summary_accounts_for_every_row_and_column(read):
    text = "Pets\n,kind,a,b,home\n0,cat,NA,NA,x\n1,Cat,1,2,x\n2,dog,3,4,\n3,,5,6,x\n4,eel,7,8,x\n"
    points, classes, found = read(text, label="KIND", positive="cat", negative="dog")
    assert (points, classes) == ([[1, 2], [3, 4]], [True, False])
    assert found.summary == (
        "2 rows. Inputs: a, b. Label: kind (class 1 is cat, class 0 is dog). "
        "Left out for empty or NA cells: 2 rows. Left out for another label: 1 row. "
        "Columns not used: column 1 (taken as an index), home. Lines skipped above the table: 1."
    )
    assert "class 0 is the rest: dog, eel" in read(text, label="kind", positive="cat")[2].summary


def test_a_first_row_of_missing_cells_is_counted(read):
    points, _, found = read("NA,NA,no\n" + ROWS)
    assert points == POINTS
    assert "NA cells: 1 row." in found.summary


def test_columns_by_name_or_position(read):
    points, _, found = read(CLEAN, columns=("2", "A"))
    assert points == [point[::-1] for point in POINTS]
    assert column_names(Path(found.path)) == ["a", "b", "kind"]
    for name in ("c", "4", "0000000019"):
        with pytest.raises(Refusal, match="Its columns are: a, b, kind"):
            read(CLEAN, label=name)


@pytest.mark.parametrize("words", ["False True", "F T", "no YES", "n y", "off on"])
@pytest.mark.parametrize("header", ["", "p,q,y\n", "Gate\np,q,out\n"])
def test_words_for_0_and_1(read, words, header):
    no, yes = words.split()
    assert read(header + XOR.replace("0", no).replace("1", yes))[:2] == (CORNERS, CLASSES)


def test_words_for_0_and_1_beside_other_columns(read):
    assert read(",p,q,out\n" + indexed(XOR.replace("0", "False").replace("1", "True")))[:2] == (
        CORNERS,
        CLASSES,
    )
    text = "size,sex,coated,ok\n1.5,F,True,1\n1.5,F,False,0\n2.5,M,True,1\n2.5,F,False,0\n"
    assert read(text)[0] == [[1.5, 1], [1.5, 0], [2.5, 1], [2.5, 0]]


def beside_xor(header, cells):
    rows = (row.split(",") for row in XOR.split())
    return header + "".join(f"{a},{b},{cell},{y}\n" for (a, b, y), cell in zip(rows, cells.split()))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (beside_xor("a,b,is_off,is_on\n", "1 0 0 1"), "'is_off' repeats the label"),
        (beside_xor("a,b,code,y\n", "7 3 3 7"), "'code' repeats the label"),
        (beside_xor("", "1 0 0 1"), "'3' repeats the label"),
        (beside_xor("a,b,and,or,xor\n", "0,0 0,1 0,1 1,1"), "'and' follows.*'or' follows.*others are a,b"),
        (beside_xor("a,b,step,y\n", "4 3 2 1"), "'step' counts the rows"),
        (beside_xor("a,b,Student No,y\n", "71 35 90 12"), "'Student No' may only number"),
        (beside_xor("a,b,Target,y\n", "2 0 1 1"), "'Target' is named like a label"),
        (indexed(XOR), "'1' counts the rows.*others are 2,3"),
        ("k,a,b,y\n" + indexed(XOR * 2, "52814763"), "'k' counts the rows"),
        ("k,a,b,y\n" + indexed(XOR * 2, "12346789"), "'k' counts the rows"),
        ("a,cat,dog,eel\n.1,1,0,0\n.3,0,1,0\n.2,0,0,1\n.5,1,0,0\n", "'cat' and 'eel' look like parts"),
    ],
)
def test_a_column_that_may_be_no_input_stops_the_guess(read, text, cause):
    with pytest.raises(UnclearInputs, match=cause) as stop:
        read(text)
    assert "--columns" in str(stop.value)
    assert len(read(text, columns=("1", "2"))[0][0]) == 2


def test_every_truth_table_of_three_inputs_is_read_whole(read):
    for function in range(256):
        rows = "".join(",".join(f"{row:03b}{function >> row & 1}") + "\n" for row in range(8))
        assert read("a,b,c,y\n" + rows)[2].columns == ("a", "b", "c")


def test_inputs_that_only_resemble_an_index_stay(read):
    text = "x1,index,valid,y\n1,1.33,5,0\n2,1.5,9,1\n3,1.41,2,1\n4,2.4,7,0\n"
    assert read(text)[2].columns == ("x1", "index", "valid")


@pytest.mark.parametrize("padding", [0, STORED_CELLS])
def test_cells_keep_every_digit_in_the_file_and_in_a_run(tmp_path, padding):
    path = tmp_path / "long.csv"
    path.write_text("x;y\n0,1;0\nNA;0\n0,10000000000000000001;1\n1e-330;0\n" + "2;1\n" * padding)
    stored = msgspec.json.decode(msgspec.json.encode(open_file(CsvFile(str(path)))), type=CsvFile)
    if not padding:
        path.unlink()
    tenth = Fraction(1, 10)
    assert load(stored).exact(slice(3)).tolist() == [[tenth], [tenth + tenth**20], [tenth**330]]


def test_ordinary_cells_stay_floats(tmp_path):
    (path := tmp_path / "plain.csv").write_text("x,y\n0.30000000000000004,0\n1.500000000000000000e+00,1\n")
    found = open_file(CsvFile(str(path)))
    assert (found.rows, load(found).written) == (((0.1 + 0.2, 0), (1.5, 1)), None)


@pytest.mark.parametrize("row", [("x", 0), ("1e99999999999", 0), ("nan", 1), (1.0, "1"), (1e16, 0)])
def test_a_damaged_stored_row_is_refused(row):
    with pytest.raises(Refusal, match="stored row"):
        CsvFile("f.csv", columns=("x",), rows=(row,))


def test_row_limit(read):
    assert len(read("x,y\n" + "1,0\n" * MOST_ROWS)[0]) == MOST_ROWS
    for rows in (MOST_ROWS + 1, 10 * MOST_ROWS):
        with pytest.raises(Refusal, match="limit of 200,000"):
            read("x,y\n" + "1,0\n" * rows)


CELLS = st.sampled_from(["0", "1", "2", "0.5", "1,234", "", "NA", "x", "yes", '"', "# c", "²", "1e999", "\r"])
TABLES = st.builds(
    lambda separator, rows: "\n".join(map(separator.join, rows)),
    st.sampled_from(",;\t |"),
    st.lists(st.lists(CELLS, min_size=2, max_size=4), max_size=6),
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.binary() | st.text() | TABLES | TABLES.map(XOR.__add__), st.sampled_from(["", "1"]))
def test_anything_gives_a_result_or_a_refusal(read, content, positive):
    with suppress(Refusal):
        points, classes, found = read(content, positive=positive)
        assert len(points) == len(classes) > 0
        assert all(len(point) == len(found.columns) for point in points)


async def test_the_bench_asks_again_for_the_inputs():
    Path("gate.csv").write_text("trial,a,b,out\n" + indexed(XOR))
    async with sitting("bench") as student:
        await student.menu("open a csv", "gate.csv", "", "")
        assert "'trial' counts the rows" in student.words
        assert "--columns" not in student.words
        await student.answer("a,b")
        assert "Inputs: a, b." in student.words
