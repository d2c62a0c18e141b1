import asyncio
import subprocess

import pytest

from tests.operations.helpers import COUNT, GET, SET, once_available, tool
from tests.support.ports import HOST, free_port
from tests.support.redis_server import RedisServer, SentinelServer
from tgbot.store.redis import link
from tgbot.store.redis.connection import Connection, Script, ScriptFailed, StoreUnavailable
from tgbot.store.server.program import VALKEY_VERSION, install_valkey

ECHO = Script("return ARGV")


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture
async def connection(server):
    async with Connection(server.url) as connection:
        yield connection


async def count_at(url):
    async with Connection(url) as connection:
        return await connection.run(COUNT)


async def test_arguments_and_replies_keep_their_shapes(connection):
    assert await connection.run(ECHO, "پاس", b"\0\xff", 7, 1.5) == [
        *("پاس".encode(), b"\0\xff", b"7", b"1.5")
    ]
    assert await connection.run(Script("return {1, false, {true}}")) == [1, None, [1]]
    assert await connection.run(ECHO, b"x" * 3_000_000) == [b"x" * 3_000_000]


async def test_calls_made_together_keep_their_order_and_share_a_write(server, connection):
    client = server.client()
    before = client.info("stats")["total_reads_processed"]
    assert await asyncio.gather(*(connection.run(COUNT) for _ in range(200))) == [*range(1, 201)]
    assert client.info("stats")["total_reads_processed"] - before < 20


async def test_a_call_that_can_wait_leaves_before_the_next_one_or_else_alone(
    connection, monkeypatch
):
    patient = Script(COUNT.source, can_wait=True)
    assert [await connection.run(patient) for _ in range(3)] == [1, 2, 3]
    monkeypatch.setattr(link, "_WAIT_SECONDS", 600)
    waiting = asyncio.create_task(connection.run(patient))
    await asyncio.sleep(0.05)
    assert not waiting.done()
    assert (await connection.run(COUNT), await waiting) == (5, 4)


async def test_a_cancelled_or_failed_call_does_not_shift_the_others_replies(connection):
    await connection.run(ECHO)
    scripts = [ECHO, Script("error('broken')"), ECHO, ECHO]
    calls = [asyncio.create_task(connection.run(script, n)) for n, script in enumerate(scripts)]
    await asyncio.sleep(0)
    calls[2].cancel()
    first, failed, _, last = await asyncio.gather(*calls, return_exceptions=True)
    assert (first, type(failed), last) == ([b"0"], ScriptFailed, [b"3"])


async def test_a_key_of_the_wrong_type_is_the_scripts_failure(server, connection):
    server.client().lpush("count", 1)
    with pytest.raises(ScriptFailed, match="WRONGTYPE"):
        await connection.run(COUNT)


async def test_a_forgotten_script_is_loaded_again(server, connection):
    await connection.run(COUNT)
    server.client().script_flush()
    assert await connection.run(COUNT) == 2


@pytest.mark.parametrize("script", [COUNT, Script("return redis.call('INCR', 'count')")])
@pytest.mark.parametrize(
    ("trouble", "cure", "words"),
    [
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0", "OOM"),
        ("CONFIG SET min-replicas-to-write 1", "CONFIG SET min-replicas-to-write 0", "NOREPLICAS"),
        (f"REPLICAOF {HOST} 0", "REPLICAOF NO ONE", "READONLY"),
        ("ACL SETUSER default -incr", "ACL SETUSER default +incr", "script"),
    ],
)
async def test_a_server_that_refuses_writes_is_unavailable_until_cured(
    server, connection, script, trouble, cure, words
):
    client = server.client()
    client.execute_command(*trouble.split())
    with pytest.raises(StoreUnavailable, match=words):
        await connection.run(script)
    client.execute_command(*cure.split())
    assert await connection.run(script) == 1


async def test_it_reconnects_after_a_crash(server, connection):
    await connection.run(COUNT)
    server.kill()
    with pytest.raises(StoreUnavailable):
        await connection.run(COUNT)
    server.start()
    assert await once_available(lambda: connection.run(COUNT)) == 2


async def test_a_silent_server_is_given_up_on_and_the_script_is_not_sent_again(server, connection):
    await connection.run(COUNT)
    server.freeze()
    with pytest.raises(StoreUnavailable, match="no answer"):
        await connection.run(COUNT)
    server.thaw()
    assert await once_available(lambda: connection.run(GET, "count")) == b"2"


async def test_a_password(tmp_path):
    with RedisServer(tmp_path, password="open-sesame") as server:
        assert await count_at(server.url) == 1
        for login in ("", ":wrong@"):
            with pytest.raises(StoreUnavailable, match=r"(?i)password|authentication"):
                await count_at(f"redis://{login}{HOST}:{server.port}")


async def test_a_user_and_a_database(server):
    server.client().execute_command("ACL", "SETUSER", "bot", "on", ">p@ss", "~*", "+@all")
    assert await count_at(f"redis://bot:p%40ss@{HOST}:{server.port}/3") == 1
    assert server.client(db=3).get("count") == b"1"


@pytest.fixture
def tls(tmp_path):
    """A server's arguments, and a URL's options, for one self-signed certificate on both sides."""
    pem, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    names = ["-addext", f"subjectAltName=IP:{HOST}"]
    command = [tool("openssl"), *request.split(), *names, "-out", pem, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    arguments = ("--tls-cert-file", pem, "--tls-key-file", key, "--tls-ca-cert-file", pem)
    return arguments, f"?ssl_certfile={pem}&ssl_keyfile={key}&ssl_ca_certs={pem}"


async def test_tls_checks_the_server_and_shows_a_client_certificate(tmp_path, tls):
    (arguments, options), port = tls, free_port()
    with RedisServer(tmp_path, "--tls-port", port, *arguments):
        assert await count_at(f"rediss://{HOST}:{port}{options}") == 1
        unknown_signer = f"rediss://{HOST}:{port}{options.rpartition('&')[0]}"
        for url in (unknown_signer, f"rediss://localhost:{port}{options}"):
            with pytest.raises(StoreUnavailable, match="certificate verify failed"):
                await count_at(url)


async def test_tls_through_sentinel(tmp_path, tls):
    (arguments, options), port, sentinel_port = tls, free_port(), free_port()
    sentinel = SentinelServer(tmp_path / "sentinel", "--tls-port", sentinel_port, *arguments)
    sentinel.configure("tls-replication yes", f"sentinel monitor main {HOST} {port} 1")
    with RedisServer(tmp_path, "--tls-port", port, *arguments), sentinel:
        url = f"rediss+sentinel://{HOST}:{sentinel_port}/main{options}"
        # On a busy machine the first handshake may take longer than a Sentinel is given.
        assert await once_available(lambda: count_at(url)) == 1


@pytest.mark.installs
async def test_valkey(tmp_path):
    with RedisServer(tmp_path, program=await install_valkey()) as server:
        async with Connection(server.url) as connection:
            await connection.run(SET, "key", "value")
            assert await connection.run(GET, "key") == b"value"
            facts = await connection.describe()
    assert (facts.product, facts.version) == ("Valkey", VALKEY_VERSION)
