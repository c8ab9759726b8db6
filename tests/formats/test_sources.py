import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from tellwise.errors import InputError
from tellwise.formats import sources
from tellwise.formats.sources import Document, documents, find_sources


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, extra=()):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for member in extra:
            archive.addfile(member)
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


PACKERS = {
    "zip": zipped,
    "tar": tarred,
    "tar.gz": lambda files: gzip.compress(tarred(files)),
    "tar.bz2": lambda files: bz2.compress(tarred(files)),
    "tar.xz": lambda files: lzma.compress(tarred(files)),
    "zip.gz": lambda files: gzip.compress(zipped(files)),
}


def found(*paths):
    return [item for source in find_sources(paths) for item in documents(source)]


def outcome(folder, content):
    """The contents and the reasons for skips that a file gives. Its name says nothing of its kind."""
    (folder / "input").write_bytes(content)
    return [item.content if isinstance(item, Document) else item.reason for item in found(folder / "input")]


@pytest.mark.parametrize("outer", PACKERS)
@pytest.mark.parametrize("inner", ["zip", "tar.gz"])
def test_archives_nest(tmp_path, outer, inner):
    files = {"a.txt": b"one", "b": PACKERS[inner]({"c.txt": b"two"}), "d.gz": gzip.compress(b"three")}
    assert outcome(tmp_path, PACKERS[outer](files)) == [b"one", b"two", b"three"]
    assert found(tmp_path / "input")[1].name.endswith("input/b/c.txt")


def test_a_folder_is_read_in_order_once_and_without_clutter(tmp_path):
    for name in ("b/2.txt", "b/1.txt", "a.txt", ".DS_Store", "b/._1.txt", ".git/config"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(name.encode())
    assert [item.content for item in found(tmp_path, tmp_path / "a.txt")] == [
        b"a.txt",
        b"b/1.txt",
        b"b/2.txt",
    ]
    assert [item.content for item in found(tmp_path / "b" / "[0-9]*.txt")] == [b"b/1.txt", b"b/2.txt"]
    assert [Path(source.name).name for source in find_sources([tmp_path], leave_out=tmp_path / "b")] == [
        "a.txt"
    ]


def test_a_loop_of_links_ends(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"one")
    try:
        (tmp_path / "again").symlink_to(tmp_path)
    except OSError:
        pytest.skip("this account may not make links")
    assert [item.content for item in found(tmp_path)] == [b"one"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        find_sources([tmp_path / "nowhere"])


def test_nothing_is_never_the_answer(tmp_path):
    assert [item.reason for item in found(tmp_path)] == ["no_hands"]
    assert outcome(tmp_path, zipped({})) == ["no_hands"]
    assert outcome(tmp_path, b"\x89PNG" + bytes(600)) == ["unknown_format"]
    assert outcome(tmp_path, b"Rar!\x1a\x07") == ["unknown_format"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (zipped({"[Content_Types].xml": "", "xl/sharedStrings.xml": "entry"}), "Save it as CSV"),
        (rb"{\rtf1\ansi PokerStars Hand #1:", "Save it as plain text"),
    ],
)
def test_a_document_of_an_office_program_says_how_to_save_it(tmp_path, content, advice):
    (tmp_path / "hands").write_bytes(content)
    (skip,) = found(tmp_path)
    assert advice in skip.detail


def test_the_files_of_an_irc_month_become_one_document(tmp_path):
    months = {
        f"{month}/{name}": f"{month} {name}".encode() for month in "12" for name in ("pdb/pdb.x", "hdb")
    }
    joined = [b"1 hdb\n1 pdb/pdb.x", b"2 hdb\n2 pdb/pdb.x"]
    assert outcome(tmp_path, tarred(months)) == joined
    for name, content in months.items():
        (tmp_path / "irc" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "irc" / name).write_bytes(content)
    assert [item.content for item in found(tmp_path / "irc")] == joined


def test_members_are_never_written_and_links_are_not_followed(tmp_path):
    (tmp_path / "private").write_bytes(b"private")
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "private")
    (inner := tmp_path / "inner").mkdir()
    assert outcome(inner, tarred({"../escaped": b"one"}, [link])) == [b"one"]
    assert outcome(inner, zipped({"../escaped": b"one"})) == [b"one"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["inner", "input", "private"]


def test_nesting_is_limited(tmp_path):
    content = b"one"
    for _ in range(sources.MAX_NESTING):
        content = zipped({"inner": content})
    assert outcome(tmp_path, content) == [b"one"]
    assert outcome(tmp_path, zipped({"inner": content})) == ["past_limit"]


@pytest.mark.parametrize("pack", [*PACKERS.values(), lambda files: gzip.compress(files["big"])])
def test_expansion_and_size_are_limited(tmp_path, monkeypatch, pack):
    content = pack({"big": b"a" * 3_000_000})
    with monkeypatch.context() as patch:
        patch.setattr(sources, "MAX_FILE_BYTES", 100_000)
        assert outcome(tmp_path, content) == ["past_limit"]
    monkeypatch.setattr(sources, "FREE_EXPANSION", 100_000)
    assert outcome(tmp_path, lzma.compress(content)) == ["past_limit"]


def test_the_number_of_members_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "FREE_EXPANSION", 100_000)
    items = outcome(tmp_path, PACKERS["tar.xz"](dict.fromkeys(map(str, range(1000)), b"")))
    assert items[-1] == "past_limit" and len(items) < 200


def test_a_cut_archive_gives_what_it_has_and_says_so(tmp_path):
    files = {"a": b"one", "b": "".join(map(str, range(200_000))).encode()}
    assert outcome(tmp_path, PACKERS["tar.gz"](files)[:-5000])[:2] == [b"one", "unreadable"]
    assert outcome(tmp_path, zipped(files)[:-5000]) == ["unreadable"]


@given(
    st.sampled_from(list(PACKERS)), st.lists(st.tuples(st.integers(0, 1200), st.integers(0, 255)), max_size=4)
)
def test_a_damaged_archive_never_raises(tmp_path_factory, kind, edits):
    content = bytearray(PACKERS[kind]({"a": b"one" * 50, "b": zipped({"c": b"two"})}))
    for place, value in edits:
        content[place % len(content)] = value
    assert outcome(tmp_path_factory.mktemp("damaged"), bytes(content))
