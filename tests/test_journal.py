import codecs
import logging
import subprocess
import sys

import pytest

from punsuite.errors import InputError
from punsuite.journal import Journal
from punsuite.reply import Reply

FULL = Reply("line\nbreak \u2028 \ud83d é", "length", reasoning="hm", usage={"output_tokens": 3, "latency": 0.5})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "journal.jsonl"


def put(path, **replies):
    with Journal(path) as journal:
        for key, reply in replies.items():
            journal.put(key, reply)


def get(path, *keys):
    with Journal(path) as journal:
        return [journal.get(key) for key in keys]


def test_a_reply_is_readable_whole_before_the_journal_is_closed(path):
    with Journal(path) as journal:
        journal.put("a", FULL)
        assert get(path, "a", "b") == [FULL, None]


def test_a_failure_is_never_served(path):
    put(path, a=Reply(None, error="HTTP 500"))
    assert get(path, "a") == [None]


def test_a_cut_at_any_byte_loses_only_the_torn_line(path):
    put(path, a=FULL, b=FULL)
    whole = path.read_bytes()
    first_end = whole.index(b"\n")
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        with Journal(path) as journal:
            assert journal.get("a") == (FULL if size >= first_end else None)
            assert journal.get("b") == (FULL if size == len(whole) - 1 else None)
    for size in (1, 5, first_end - 1, first_end, len(whole) - 9):
        path.write_bytes(whole[:size])
        put(path, c=Reply("later"))
        assert get(path, "c") == [Reply("later")]


def test_a_bom_or_a_lost_start_loses_only_the_torn_line(path):
    put(path, a=FULL, b=FULL)
    whole = path.read_bytes()
    path.write_bytes(codecs.BOM_UTF8 + whole.replace(b"\n", b"\r\n"))
    assert get(path, "a", "b") == [FULL, FULL]
    for lost in range(1, whole.index(b"\n") + 2):
        path.write_bytes(whole[lost:])
        assert get(path, "a", "b") == [None, FULL]
    path.write_bytes(whole[whole.index(b"\n") + 30 :])
    put(path, c=FULL)
    assert get(path, "b", "c") == [None, FULL]


def test_damaged_lines_and_other_versions_are_passed_over(path):
    put(path, a=FULL)
    newer = path.read_bytes().replace(b'"format_version": 1', b'"format_version": 2').replace(b'"a"', b'"b"')
    path.write_bytes(path.read_bytes() + b"\0\0\xff\n[1]\nnull\n" + b"[" * 200_000 + b"\n" + newer)
    put(path, c=FULL)
    assert get(path, "a", "b", "c") == [FULL, None, FULL]


def test_a_line_that_was_still_being_written_is_read_later(path):
    put(path, a=FULL)
    whole, journal = path.read_bytes(), Journal(path)
    path.write_bytes(whole[:30])
    with journal:
        assert journal.get("a") is None
    with path.open("ab") as file:
        file.write(whole[30:])
    with journal:
        assert journal.get("a") == FULL


def test_deleting_the_file_forgets_its_replies(path):
    put(path, a=FULL)
    with (journal := Journal(path)):
        path.unlink()
    with journal:
        assert journal.get("a") is None


def test_another_file_is_left_alone(tmp_path):
    (path := tmp_path / "puzzles.jsonl").write_text('{"subject_id": "m1"}\n')
    for wrong in (path, tmp_path):
        with pytest.raises(InputError, match="journal"):
            put(wrong, a=FULL)
    assert path.read_text() == '{"subject_id": "m1"}\n'


def test_replies_of_another_origin_are_reported_once(path, caplog):
    with Journal(path, origin="port 1") as journal:
        journal.put("a", FULL)
    with Journal(path, origin="port 2") as journal, caplog.at_level(logging.WARNING):
        assert journal.get("a") == journal.get("a") == FULL
    assert caplog.text.count("port 1") == 1


WRITER = """
import resource, signal, sys
from punsuite.errors import PunsuiteError
from punsuite.journal import Journal
from punsuite.reply import Reply

path, name, *room = sys.argv[1:]
if room:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room[0]), int(room[0])))
with Journal(path) as journal:
    print(flush=True), input()
    for n in range(200):
        try:
            journal.put(f"{name}{n}", Reply(name * 10_000))
        except PunsuiteError as error:
            sys.exit(f"{n} {error}")
"""


def write_at_once(*argument_lists):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, *args], text=True, **pipes) for args in argument_lists]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        print(file=writer.stdin, flush=True)
    return [writer.communicate()[1] for writer in writers]


def test_processes_that_write_at_once_lose_nothing(path):
    assert write_at_once(*([path, name] for name in "abc")) == [""] * 3
    for name in "abc":
        assert get(path, *(f"{name}{n}" for n in range(200))) == [Reply(name * 10_000)] * 200


def test_a_full_disk_stops_the_run_and_keeps_what_was_written(path):
    (message,) = write_at_once([path, "a", "35000"])
    assert message.startswith("3 Cannot write to the journal")
    put(path, later=FULL)
    assert get(path, "a0", "a1", "a2", "a3", "later") == [*[Reply("a" * 10_000)] * 3, None, FULL]
