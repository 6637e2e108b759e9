"""Nothing from an archive or an upload lands outside the import folder, or stays behind."""

import io
import tarfile
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumcurve.corpora.disk.archives import path_inside, save_uploads
from sumcurve.corpora.options import UPLOAD
from sumcurve.corpora.reading import read_corpus
from summarizers.errors import InputError
from tests.corpora import samples
from tests.corpora.writing import write_zip

# Each would stay within the test's own folder if it did get out.
ESCAPES = ["../out.txt", "a/../../out.txt", "..\\out.txt", "{}/out.txt", "C:\\out.txt"]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where archives are unpacked."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def write_tar(path, name, kind=tarfile.REGTYPE, target=""):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, target
    with tarfile.open(path, "w") as packed:
        packed.addfile(member, io.BytesIO())
    return path


@pytest.mark.parametrize("name", ESCAPES)
@pytest.mark.parametrize("kind", ["zip", "tar", "upload"])
def test_a_name_that_leads_outside_is_refused(tmp_path, scratch, kind, name):
    name = name.format(tmp_path)
    attempts = {
        "zip": lambda: read_corpus(write_zip(tmp_path / "a.zip", {name: "Rain."})),
        "tar": lambda: read_corpus(write_tar(tmp_path / "a.tar", name)),
        "upload": lambda: save_uploads([(name, b"Rain.")], scratch),
    }
    with pytest.raises(InputError, match="does not lie inside the import folder"):
        attempts[kind]()
    assert list(tmp_path.rglob("*out.txt")) == []
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_links_and_devices_are_refused(tmp_path, kind):
    with pytest.raises(InputError, match="'link' is a link or device"):
        read_corpus(write_tar(tmp_path / "a.tar", "link", kind, str(tmp_path)))


def test_any_name_is_refused_or_lies_inside(tmp_path):
    @given(
        st.lists(st.sampled_from(["..", ".", "/", "\\", "a", "C:", " ", "\0", "~"])).map("".join)
    )
    def check(name):
        try:
            path = path_inside(tmp_path, name, "a.zip")
        except InputError as error:
            assert str(error).startswith("a.zip: ")
        else:
            assert tmp_path.resolve() in path.resolve().parents

    check()


def test_an_entry_does_not_overwrite_another(tmp_path):
    with pytest.raises(InputError, match=r"holds 'b\.txt' twice"):
        read_corpus(write_zip(tmp_path / "a.zip", {"a/b.txt": "One.", "a\\b.txt": "Two."}))
    with pytest.raises(InputError, match=r"upload holds 'b\.txt' twice"):
        save_uploads([("b.txt", b"One."), ("b.txt", b"Two.")], tmp_path)


def test_what_was_unpacked_is_removed(tmp_path, scratch):
    assert len(read_corpus(write_zip(tmp_path / "a.zip", samples.TEXT_TREE)).topics) == 3
    assert list(scratch.iterdir()) == []


def test_uploads_are_read_as_a_folder_or_as_the_one_file(tmp_path):
    files = [(name, text.encode()) for name, text in samples.STORY_TREE.items()]
    assert len(read_corpus(save_uploads(files, tmp_path / "all")).topics) == 3
    assert save_uploads(files[1:2], tmp_path / "one") == tmp_path / "one" / UPLOAD / "fair.story"
