from types import SimpleNamespace

import pytest

from sumcurve.corpora.download import DOWNLOADS, fetch
from sumcurve.corpora.reading import open_pairs, read_corpus
from sumcurve.home import Home
from sumcurve.library.training import install_download
from summarizers.errors import InputError
from tests.corpora.hub import files_of, stand_in_hub, unreachable_hub
from tests.corpora.writing import write

TRAIN = DOWNLOADS["cnn-dailymail-train"]
TEST = DOWNLOADS["cnn-dailymail-test"]


def kept(folder):
    return sorted(path.name for path in folder.glob("*/3.0.0/*"))


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that the library would have slept between attempts."""
    slept = []
    monkeypatch.setattr("huggingface_hub.utils._http.time", SimpleNamespace(sleep=slept.append))
    return slept


def test_the_test_split_arrives_as_a_corpus(tmp_path):
    with stand_in_hub(files_of(TEST)):
        reading = read_corpus(fetch(TEST, tmp_path))
    assert [topic.id for topic in reading.topics] == ["story0", "story1", "story2", "story3"]
    assert reading.topics[0].sentences[0] == "A storm closed the harbour on Monday."


def test_the_training_split_arrives_as_pairs_with_one_progress_for_all_files(tmp_path, capfd):
    files, heard = files_of(TRAIN), []
    with stand_in_hub(files):
        path = fetch(TRAIN, tmp_path, lambda *report: heard.append(report))
    total = sum(map(len, files.values()))
    assert len(list(open_pairs(path).texts)) == 12
    assert heard == sorted(heard)
    assert heard[0][0] < total
    assert heard[-1][0] == heard[-1][1] == pytest.approx(total, rel=0.01)
    assert capfd.readouterr() == ("", "")


def test_a_finished_download_needs_no_network(tmp_path):
    with stand_in_hub(files_of(TEST)):
        path = fetch(TEST, tmp_path)
    with unreachable_hub():
        assert fetch(TEST, tmp_path) == path


@pytest.mark.parametrize(("download", "command"), [(TRAIN, "train cpsum"), (TEST, "corpus add")])
def test_offline_explains_how_to_use_a_local_copy(tmp_path, waits, download, command):
    with unreachable_hub(), pytest.raises(InputError, match=f"offline.*sumcurve {command} NAME"):
        fetch(download, tmp_path)
    assert (kept(tmp_path), waits) == ([], [])


def test_a_wrong_checksum_is_refused_and_only_what_is_missing_is_fetched_again(tmp_path):
    first, second, third = TRAIN.files
    with stand_in_hub(files_of(TRAIN)) as hub:
        hub.damaged.add(second)
        with pytest.raises(InputError, match=f"{second} arrived with a wrong checksum"):
            fetch(TRAIN, tmp_path)
        assert kept(tmp_path) == ["train-00000-of-00003.parquet"]
        hub.damaged.clear()
        assert len(list(open_pairs(fetch(TRAIN, tmp_path)).texts)) == 12
    assert hub.fetched == [first, second, second, third]


@pytest.mark.parametrize("status", [403, 404, 429, 503])
def test_a_refusal_gives_the_status(tmp_path, status):
    with stand_in_hub(files_of(TEST)) as hub:
        hub.status = status
        with pytest.raises(InputError, match=f"answered with status {status}"):
            fetch(TEST, tmp_path)


def test_a_folder_that_cannot_be_made_is_not_blamed_on_the_network(tmp_path):
    (tmp_path / "taken").write_text("a file")
    with stand_in_hub(files_of(TEST)), pytest.raises(InputError, match="File exists"):
        fetch(TEST, tmp_path / "taken")


def test_the_users_token_is_not_sent(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    with stand_in_hub(files_of(TEST)) as hub:
        fetch(TEST, tmp_path)
    assert hub.headers
    assert not any("authorization" in headers for headers in hub.headers)


@pytest.mark.parametrize("method", ["HEAD", "GET"])
def test_a_busy_hub_is_asked_again_when_it_says(tmp_path, waits, method):
    with stand_in_hub(files_of(TEST)) as hub:
        hub.busy[method] = 3
        assert len(list(open_pairs(fetch(TEST, tmp_path)).texts)) == 4
    assert min(waits) >= 7


def test_a_failed_xet_transfer_is_a_refusal(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("Data processing error: CAS service error")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    with stand_in_hub(files_of(TEST)), pytest.raises(InputError, match="CAS service error"):
        fetch(TEST, tmp_path)


def test_what_a_killed_download_left_is_removed(tmp_path):
    half = write(tmp_path / TEST.name / ".partial" / "half.incomplete", "PAR1")
    with stand_in_hub(files_of(TEST)):
        fetch(TEST, tmp_path)
    assert (kept(tmp_path), half.exists()) == (["test-00000-of-00001.parquet"], False)


@pytest.mark.parametrize(("download", "done"), [(TEST, "4 topics"), (TRAIN, "12 pairs")])
def test_an_unreadable_download_does_not_block_the_next(home, download, done):
    def install():
        return install_download(Home(home), download, lambda *_: None).message

    with stand_in_hub(dict.fromkeys(download.files, b"<html>Sign in</html>")) as hub:
        with pytest.raises(InputError, match="The download was removed"):
            install()
        hub.files = files_of(download)
        assert done in install()


def test_the_memory_for_a_background_is_named_before_its_download(sumcurve):
    with stand_in_hub({}):
        assert "6 GB of memory" in sumcurve("corpus", "download", TRAIN.name, "--yes").err
