"""Each file in deploy/ is checked by the tool that will read it."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from kubernetes_validate import validate

from tests.operations.helpers import ROOT, tool
from tgbot.metrics import Metrics
from tgbot.settings import load_settings

DEPLOY = ROOT / "deploy"


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def compose_command():
    docker = shutil.which("docker")
    if docker and subprocess.run([docker, "compose", "version"], capture_output=True).stdout:
        return [docker, "compose"]
    return [tool("docker-compose")]


def compose_services(folder, env, *options):
    shutil.copytree(DEPLOY, folder / "deploy", dirs_exist_ok=True)
    (folder / ".env").write_text(env)
    command = [*compose_command(), "-f", "deploy/compose.yaml", *options, "config"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return yaml.safe_load(done.stdout)["services"]


def test_compose_gives_the_bot_a_persistent_redis_backups_and_the_manuals_proxy(tmp_path):
    (proxy,) = re.findall(r"(?m)^TGBOT_PROXY=\S+", (ROOT / "docs/deploying.md").read_text())
    services = compose_services(tmp_path, f"TGBOT_TOKEN=1:a\nTGBOT_REDIS_URL=\n{proxy}\n")
    settings = load_settings(services["bot"]["environment"], tmp_path / "none")
    assert (settings.token, settings.redis_url) == ("1:a", "redis://redis:6379/0")
    assert "/data" in str(services["redis"]["volumes"])
    assert str(settings.backup_dir) in str(services["bot"]["volumes"])
    assert f"-o 10001 -g 10001 -m 700 {settings.backup_dir}" in (ROOT / "Dockerfile").read_text()
    assert urlsplit(settings.proxy).hostname in str(services["bot"]["extra_hosts"])


def test_the_systemd_unit(tmp_path):
    unit, installed = tmp_path / "tgbot.service", str(Path(sys.executable).parent)
    unit.write_text((DEPLOY / unit.name).read_text().replace("/opt/tgbot/bin", installed))
    # A misspelt key is only a warning, so the output counts as well as the exit status.
    assert unit.name not in output_of(tool("systemd-analyze"), "verify", unit)


@pytest.mark.parametrize("version", ["1.31", "1.37"])
def test_the_kubernetes_manifests(version):
    kinds = set()
    for path in DEPLOY.glob("kubernetes/*.yaml"):
        for resource in yaml.safe_load_all(path.read_text()):
            validate(resource, version, strict=True)
            kinds.add(resource["kind"])
            assert resource["kind"] != "Ingress" or resource["spec"]["ingressClassName"]
    assert kinds == {
        "ConfigMap",
        "CronJob",
        "Deployment",
        "Ingress",
        "PersistentVolumeClaim",
        "PodDisruptionBudget",
        "Service",
    }


def test_the_dashboard_asks_only_valid_questions_about_real_metrics(tmp_path):
    panels = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    rules = [{"record": f"query{number}", "expr": each} for number, each in enumerate(queries)]
    (tmp_path / "rules.yaml").write_text(
        yaml.safe_dump({"groups": [{"name": "a", "rules": rules}]})
    )
    assert "SUCCESS" in output_of(tool("promtool"), "check", "rules", tmp_path / "rules.yaml")
    known = Metrics().exposition(None, 0, True).decode()
    assert [name for name in re.findall(r"tgbot_\w+", str(queries)) if name not in known] == []


@pytest.mark.parametrize("lock", ["run", "dev", "bench", "build"])
def test_a_lock_file_names_only_releases_and_their_hashes(lock):
    lines = (ROOT / "requirements" / f"{lock}.txt").read_text().splitlines()
    allowed = re.compile(r"[\w.-]+==[^/]+\\| +--hash=sha256:\w+( \\)?| +#[^:]*(toml:build\))?")
    assert [line for line in lines if not allowed.fullmatch(line)] == []
