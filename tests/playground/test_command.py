"""`tgbot playground` as a process."""

import socket
import subprocess

from tests.browser.driver import playground_process, press_ctrl_c, printed_address


def live_processes():
    """Each live process's parent, by id."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = (line.split() for line in listing.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if state[0] != "Z"}


async def test_ctrl_c_leaves_no_process_and_touches_no_real_data(tmp_path):
    async with playground_process(tmp_path, TGBOT_DATA_DIR=str(tmp_path / "real")) as process:
        await printed_address(process)
        children = {pid for pid, parent in live_processes().items() if parent == process.pid}
        assert children, "the private Redis should be running"
        press_ctrl_c(process)
        printed, _ = await process.communicate()
    assert (process.returncode, b"Traceback" in printed) == (0, False), printed
    assert not children & live_processes().keys()
    assert list(tmp_path.iterdir()) == []


async def test_a_port_in_use_gets_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        async with playground_process(tmp_path, port) as process:
            printed, _ = await process.communicate()
    assert process.returncode == 1
    (line,) = printed.decode().splitlines()
    assert f"Port {port} is already in use" in line
    assert "--port 0" in line
