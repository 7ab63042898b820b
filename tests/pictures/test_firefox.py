"""A pack in Firefox, which Playwright cannot drive as Debian builds it. WebDriver BiDi can."""

import json
import re
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

import toolkit
from tests.conftest import need
from tests.pictures.test_game import LAVA

ARROWS = {"W": "\ue012", "N": "\ue013", "E": "\ue014", "S": "\ue015"}  # WebDriver's codes


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(timeout=60))
        assert reply["type"] == "success", reply
        return reply["result"]

    def value_of(self, script):
        target = {"context": self.tab}
        reply = self.send("script.evaluate", expression=script, target=target, awaitPromise=False)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def wait_until(self, script):
        deadline = time.monotonic() + 30
        while not self.value_of(script):
            assert time.monotonic() < deadline, script
            time.sleep(0.05)

    def press(self, keys):
        actions = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[keyboard])

    def reload(self):
        self.send("browsingContext.reload", context=self.tab, wait="complete")


@pytest.fixture
def firefox(tmp_path):
    program = need(shutil.which("firefox") or shutil.which("firefox-esr"), "Firefox")
    options = ["--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen([program, *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            addresses = (re.search(r"ws://\S+", line) for line in process.stderr)
            with connect(f"{next(filter(None, addresses))[0]}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.kill()


def test_a_pack_is_played_from_a_file_and_kept_over_a_reload(firefox, tmp_path):
    page, rules = tmp_path / "pack.html", LAVA / "game.py"
    toolkit.draw(LAVA / "levels", page, rules=rules)
    firefox.send(
        "browsingContext.navigate", context=firefox.tab, url=page.as_uri(), wait="complete"
    )
    expected = ["levels"]
    for level in sorted((LAVA / "levels").glob("*.txt")):
        path = toolkit.shortest_paths(level, rules=rules)[0]
        keys = [ARROWS[move] for move in path.moves]
        firefox.wait_until("byId('game-status').textContent === '0 moves made.'")
        firefox.press([keys[0], "z", "h", keys[0]])
        firefox.reload()
        firefox.press(keys[1:])
        assert firefox.value_of("byId('game-status').textContent").endswith("Solved!")
        assert firefox.value_of("byId('things').getBoundingClientRect().width") > 100
        firefox.value_of("byId('next-level').click()")
        outcome = f"solved in {path.length} moves (best: {path.length}); 1 undo, 1 hint, 0 restarts"
        expected += [f"{level.name}: {outcome}", f"  {path}"]
    firefox.wait_until("!byId('results-panel').hidden")
    firefox.reload()
    assert firefox.value_of("byId('report').value").split("\n") == expected
