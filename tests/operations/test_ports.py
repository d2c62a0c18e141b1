import socket
from concurrent.futures import ThreadPoolExecutor

from tests.support import ports
from tests.support.ports import HOST, PORTS, free_port


def test_no_port_is_given_out_twice_or_picked_by_the_system():
    with ThreadPoolExecutor(8) as threads:
        given = list(threads.map(lambda _: free_port(), range(200)))
    assert len(set(given)) == 200
    for _ in range(200):
        with socket.create_server((HOST, 0)) as picked:
            assert picked.getsockname()[1] not in PORTS


def test_a_port_that_is_in_use_is_passed_over(monkeypatch):
    taken, spare = free_port(), free_port()
    monkeypatch.setattr(ports, "_next_port", iter([taken, spare]).__next__)
    with socket.create_server((HOST, taken)):
        assert free_port() == spare
