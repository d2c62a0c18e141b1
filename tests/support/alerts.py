"""Which of the shipped alerts a series of real scrapes would fire, by Prometheus's own tool."""

import re
import subprocess
from pathlib import Path

import yaml

RULES = Path(__file__).parents[2] / "deploy/prometheus/alerts.yaml"
# The job that Kubernetes' annotations usually lead to.
UP = 'up{job="kubernetes-pods"}'


def samples_in(exposition):
    lines = (line.rpartition(" ") for line in exposition.splitlines() if not line.startswith("#"))
    return {UP: 1.0} | {name: float(value) for name, _, value in lines}


def prolonged(before, after, count):
    """As if whatever happened between two scrapes went on happening."""

    def value(name, step):
        counts = re.match(r"\w+_(total|bucket|count|sum)\b", name)
        growth = after[name] - before.get(name, 0)
        return before.get(name, 0) + step * growth if counts else after[name]

    return [{name: value(name, step) for name in after} for step in range(count)]


def firing(scrapes, seconds, folder):
    """The tool only compares, so it is told to expect no alert, and says which it got."""
    series = [
        {"series": name, "values": " ".join(f"{each.get(name, 0):f}" for each in scrapes)}
        for name in scrapes[-1]
    ]
    query = {
        "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
        "eval_time": f"{seconds * (len(scrapes) - 1)}s",
        "exp_samples": [],
    }
    test = {"interval": f"{seconds}s", "input_series": series, "promql_expr_test": [query]}
    path = folder / "alerts.test.yaml"
    path.write_text(yaml.safe_dump({"rule_files": [str(RULES)], "tests": [test]}))
    done = subprocess.run(["promtool", "test", "rules", path], capture_output=True, text=True)
    fired = set(re.findall(r'alertname="(\w+)"', done.stdout + done.stderr))
    assert fired or done.returncode == 0, done.stdout + done.stderr
    return fired
