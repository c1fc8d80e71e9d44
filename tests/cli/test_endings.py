"""Runs that the time limit, a signal or their surroundings cut short, in real processes."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.parallel.work import alive, children, wait_until

COMMAND = [sys.executable, "-m", "enumerator"]
HERE = Path(__file__).parent
POINT = "T=5,R=3,P=1,S=0,delta=0.9"

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it watches processes in /proc")


def command(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=25, **options)


@pytest.mark.parametrize(
    "arguments",
    [
        ("equilibria", HERE / "jury-max-time.nfg"),
        ("absorbing", HERE / "degree-32.toml", "--timeout", 1),
    ],
    ids=["jury", "degree 32"],
)
def test_work_inside_a_library_ends_at_the_limit_with_json(arguments):
    done = command(*arguments, "--max-time", 1, "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["complete"]) == (3, False)


@pytest.mark.parametrize("words", ["phase pd --at delta=0.9 --output f.svg", "absorbing pd --certificate proof"])
def test_a_run_without_any_result_still_gives_json(words, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*words.split(), "--max-time", 1e-9, "--format", "json")
    found = json.loads(result.out)
    assert (result.status, found["complete"], list(tmp_path.iterdir())) == (3, False, [])
    assert "--max-time" in found["undecided"][0]["reason"]


@pytest.mark.parametrize("more", [(), ("--certificate", "proof")], ids=["partial", "none"])
def test_an_incomplete_result_keeps_a_copy_of_a_complete_one_only(more, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ("regions", "pd", "--output", "out.json")
    assert run(*words).status == 0
    good = Path("out.json").read_text()
    first, second = (run(*words, *more, "--max-time", 1e-9) for _ in range(2))
    assert (first.status, second.status) == (3, 3)
    assert "kept as out.earlier-1.json" in first.err
    assert json.loads(Path("out.json").read_text())["complete"] is False
    assert [path.read_text() for path in tmp_path.glob("*earlier*")] == [good]


def test_no_result_leaves_a_file_of_another_format_alone_and_says_so(run, tmp_path):
    (output := tmp_path / "out.csv").write_text("good")
    result = run("absorbing", "pd", "--certificate", tmp_path / "proof", "--max-time", 1e-9, "--output", output)
    assert (result.status, output.read_text()) == (3, "good")
    assert f"Nothing was written to {output}" in result.err


@linux_only
@pytest.mark.parametrize(
    ("send", "number", "ending"),
    [(os.killpg, signal.SIGINT, (130, "Interrupted.")), (os.kill, signal.SIGKILL, (-signal.SIGKILL, ""))],
    ids=["Ctrl-C", "killed"],
)
def test_a_signal_ends_a_search_inside_z3_and_its_worker(send, number, ending):
    words = "regions hd --explore"
    with subprocess.Popen([*COMMAND, *words.split()], stderr=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            wait_until(lambda: children(process.pid))
            (worker,) = children(process.pid)
            wait_until(lambda: "libz3" in Path(f"/proc/{worker}/maps").read_text())
        finally:
            send(process.pid, number)
        assert (process.wait(20), process.stderr.read().strip()) == ending
    wait_until(lambda: not alive(worker), 10)


def test_ctrl_c_inside_generated_code_gives_the_same_status(tmp_path):
    (tmp_path / "early.py").write_text("""
from enumerator.cli import main, running
running.status_of = lambda *_: exec("raise KeyboardInterrupt")
main()
""")
    environment = os.environ | {"PYTHONPATH": str(HERE.parents[1])}
    done = subprocess.run([sys.executable, "-m", "early"], cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"Interrupted.\n")


def test_without_fork_a_command_gives_the_same_output(run):
    script = "import os; del os.fork; from enumerator.cli import main; main()"
    words = [sys.executable, "-c", script, "absorbing", "pd"]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", env=os.environ)
    assert (done.returncode, done.stdout, done.stderr) == (0, run("absorbing", "pd").out, "")


@pytest.mark.parametrize("words", ["absorbing pd", f"export pd --at {POINT}"])
def test_a_closed_standard_output_is_named(words):
    done = command(*words.split(), preexec_fn=lambda: os.close(1))
    assert done.returncode == 2
    assert done.stderr.startswith("Error: Standard output is closed.")


def test_a_file_is_written_with_every_standard_stream_closed(tmp_path):
    done = command("absorbing", "pd", "--output", tmp_path / "out.json", preexec_fn=lambda: os.closerange(0, 3))
    assert (done.returncode, json.loads((tmp_path / "out.json").read_text())["count"]) == (0, 3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (f"learn pd --at {POINT} --batch 100 --batch 50", "--batch takes one value, but is given both 100 and 50"),
        ("absorbing pd --memory 1 --memory 0", "--memory takes one value"),
        ("absorbing pd --regions --no-regions", "--regions and --no-regions are both given"),
        ("games -oa.json --output b.json", "--output takes one value"),
    ],
)
def test_an_option_with_two_values_is_refused(words, message, refusal):
    assert message in refusal(*words.split())


def test_an_option_may_repeat_its_value(run_json):
    words = "absorbing pd --cc --cc --limit 5 --limit 05 --format JSON --at T=5 --at R=3"
    assert run_json(*words.split()) == run_json("absorbing", "pd", "--cc", "--at", "T=5,R=3")
