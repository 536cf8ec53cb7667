"""The files of data in a project tell their columns and shapes, and a bad one tells nothing."""

import json
from pathlib import Path

import numpy as np
import pytest
from support.command import found, tf_lint, write
from support.files import link

HEAD = "import keras\nimport numpy as np\nimport pandas as pd\n"
READS_PRICE = {"a.py": HEAD + "pd.read_csv('houses.csv')['price']\n"}
NO_COLUMN = ["a.py:4:TF329"]


def keys_found():
    return found("--select", "unknown-key")


@pytest.mark.parametrize("text", [b"%s,area\n1,2\n", b"\xef\xbb\xbf%s,area\r\n1,2\r\n", b'"%s","a,b"\n1,2'])
def test_a_table_is_read_however_it_is_saved_and_again_when_it_changes(text):
    write(".", READS_PRICE)
    for column, expected in ((b"price", []), (b"cost", NO_COLUMN), (b"price", [])):
        Path("houses.csv").write_bytes(text % column)
        assert keys_found() == expected


def test_the_head_of_a_large_table_is_enough():
    write(".", READS_PRICE | {"houses.csv": "cost,area\n" + "1,2\n" * 1_000_000})
    assert keys_found() == NO_COLUMN


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"a,b\n",
        b"a,b\n1,2,3\n",
        b"a;b\n1,5;2\n",
        b"a;b\n1;2\n",
        b"a,\xff\n1,2\n",
        b"a,\0\n1,2\n",
        b'a,"b\n1,2\n',
        b"version https://git-lfs\noid 1\n",
    ],
)
def test_a_file_that_is_no_plain_table_tells_nothing(content):
    write(".", READS_PRICE)
    Path("houses.csv").write_bytes(content)
    assert keys_found() == []


def test_a_file_that_a_link_takes_out_of_the_project_is_not_read():
    write(".", {"outside.csv": "secret,area\n1,2\n"})
    write("project", READS_PRICE | {"pyproject.toml": ""})
    link("project/houses.csv", Path("outside.csv").resolve())
    assert keys_found() == []


def test_a_file_that_another_script_writes_may_be_stale():
    write(".", READS_PRICE | {"houses.csv": "cost,area\n1,2\n"})
    assert keys_found() == NO_COLUMN
    write(".", {"prepare.py": "from sources import table\ntable.to_csv('houses.csv')\n"})
    assert keys_found() == []


def test_an_archive_tells_its_names_unless_it_is_broken():
    write(".", {"a.py": HEAD + "np.load('signals.npz')['y']\n"})
    np.savez_compressed("signals.npz", x=np.ones(3), objects=np.array([None]))
    assert keys_found() == NO_COLUMN
    Path("signals.npz").write_bytes(Path("signals.npz").read_bytes()[:50])
    assert keys_found() == []


def test_a_misspelt_path_is_reported_only_while_it_is_missing():
    write(".", READS_PRICE | {"huoses.csv": "price,area\n1,2\n"})
    assert found("--select", "not-ready") == ["a.py:4:TF327"]
    write(".", {"houses.csv": "price,area\n1,2\n"})
    assert found("--select", "not-ready") == []


def test_no_row_gets_into_the_cache_or_a_message():
    loads = "np.loadtxt('houses.csv', delimiter=',')\n"
    write(".", {"a.py": READS_PRICE["a.py"] + loads, "houses.csv": "Zacharias,Quixote\nZacharias,Quixote\n"})
    done = tf_lint("check", "--select", "unknown-key,shape-mismatch", "--output-format", "json")
    stored = [each.read_bytes() for each in Path(".tf_lint_cache").rglob("*") if each.is_file()]
    assert len(json.loads(done.out)) == 2 and any(b"outline" in each for each in stored)
    assert not any(b"Zacharias" in each for each in (done.raw, *stored))
