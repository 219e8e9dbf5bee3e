"""What all commands have in common: help with an example, and progress."""

import os
import pty
import re
import shlex
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest


def test_every_command_has_an_example_that_can_be_pasted(phasecast):
    commands = re.findall(r"^  ([a-z][-a-z]*)  ", phasecast("--help").stdout, re.MULTILINE)
    assert {"run", "simulate", "train", "forecast", "import"} < set(commands)
    for command in commands:
        description, examples = re.split(r"^Examples?:", phasecast(command, "--help").stdout, flags=re.MULTILINE)
        lines = examples.replace("\\\n", "").strip().split("\n\n")[0].splitlines()
        assert lines
        for line in lines:
            assert f"phasecast {command}" in line
            words = shlex.split(line[line.index("phasecast") :])
            assert all(f"{word} " in description for word in words if word.startswith("--")), line


@pytest.fixture(scope="module")
def long_jobs(phasecast, configs, tmp_path_factory):
    """For each command: arguments that take some seconds, under the label of its progress."""
    folder = tmp_path_factory.mktemp("long")
    array, shard, alloy = folder / "frames.npy", folder / "frames.h5", configs / "binary.yaml"
    np.save(array, np.full((60_000, 4, 4), 0.5, "f4"))
    importing = ["import", array, "--axes", "time,x,y", "--interval", 100, "--config", alloy, "--set", "grid.size=null"]
    phasecast(*importing, "--out", shard)
    (folder / "many").mkdir()
    for number in range(100):
        (folder / f"many/{number}.h5").hardlink_to(shard)
    slow = "time={end: 1e7, save_every: 1e6}"
    (folder / "slow.yaml").write_text(f"data: {{slow: {{simulation: {{{slow.replace('=', ': ')}}}}}}}")
    phasecast("simulate", alloy, "--set", "time={end: 900, save_every: 900}", "--out", folder / "start.h5")
    return {
        "importing": [*importing, "--set", "output.compression=9", "--out", "OUT.h5"],
        "inspect": ["inspect", folder / "many", "--all"],
        "render": ["render", shard, "--out", "OUT"],
        "OUT.h5": ["simulate", alloy, "--set", slow, "--out", "OUT.h5"],
        "training": [
            "train",
            "--data",
            folder / "start.h5",
            "--set",
            "network.kind=leap",
            "--set",
            "training.updates=100000",
            "--out",
            "OUT.safetensors",
        ],
        "evaluating": ["evaluate", "--model", "binary", "--data", shard, "--set", "evaluation.to=1e6", "--out", "OUT"],
        "forecasting": [
            "forecast",
            "--model",
            "binary",
            "--from",
            folder / "start.h5",
            "--duration",
            1e6,
            "--out",
            "OUT.h5",
        ],
        "campaign": ["run", folder / "slow.yaml", "--cores", 1, "--out", "OUT"],
    }


def watch(command, folder, terminal, wanted):
    """What a command prints until `wanted` appears. It is mostly paused, so that its job lasts and costs little."""
    folder.mkdir()
    reader, writer = pty.openpty() if terminal else os.pipe()
    os.set_blocking(reader, False)
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=writer, start_new_session=True)
    printed, deadline = "", time.monotonic() + 300
    while process.poll() is None and time.monotonic() < deadline and not re.search(wanted, printed):
        for wish, seconds in (signal.SIGSTOP, 0.2), (signal.SIGCONT, 0.02):
            process.send_signal(wish)
            time.sleep(seconds)
        with suppress(BlockingIOError):
            printed += os.read(reader, 1 << 16).decode()
    process.terminate()
    process.wait(120)
    os.close(reader)
    os.close(writer)
    return printed


def test_progress_is_a_bar_on_a_terminal_and_plain_lines_in_a_log(phasecast, long_jobs, tmp_path):
    def check(case):
        label, terminal = case
        wanted = rf"\r\x1b\[K{label} \[.*\] \d+%" if terminal else rf"(^|\n){label}: \d+%.*\n"
        printed = watch(phasecast.command(*long_jobs[label]), tmp_path / f"{label}-{terminal}", terminal, wanted)
        assert re.search(wanted, printed), (label, printed)
        assert terminal or not re.search("[\r\x1b]", printed)

    cases = [(label, terminal) for label in long_jobs for terminal in (True, False)]
    with ThreadPoolExecutor(len(cases)) as pool:
        list(pool.map(check, cases))
