"""Headless Chromium, driven by its DevTools protocol over a pair of pipes."""

import base64
import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

CHROMIUM = os.name == "posix" and (shutil.which("chromium") or shutil.which("chromium-browser"))
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]
# Chromium reads commands from descriptor 3, and answers on 4.
WITH_PIPES = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
KEY_CODES = {"Tab": 9, " ": 32, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}


class Browser:
    def __init__(self, profile):
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []  # It cannot start as root with one.
        command = [*WITH_PIPES, CHROMIUM, *FLAGS, *sandbox, f"--user-data-dir={profile}"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._unread = b""
        self._calls = 0
        self._session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self._process.communicate(timeout=60)  # It leaves when its pipe is closed.

    def call(self, method, **parameters):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1(1 << 20)
            assert more, "Chromium has gone"
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(message)
        if "method" in message:
            self.events.append(message)
        return message

    def heard(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def resize(self, width, height, density=1):
        size = {"width": width, "height": height, "deviceScaleFactor": density}
        self.call("Emulation.setDeviceMetricsOverride", **size, mobile=False)

    def open(self, path, *, reduced_motion=False, before=""):
        """``before`` is a script to run ahead of the page's own."""
        motion = {"name": "prefers-reduced-motion", "value": "reduce" if reduced_motion else ""}
        self.call("Emulation.setEmulatedMedia", features=[motion])
        script = self.call("Page.addScriptToEvaluateOnNewDocument", source=before)
        self.events.clear()
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        while not self.heard("Page.loadEventFired"):
            self._receive()
        self.call("Page.removeScriptToEvaluateOnNewDocument", **script)

    def value(self, script):
        done = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in done, done
        return done["result"].get("value")

    def box(self, selector):
        return self.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")

    def _point(self, selector, across=0.5):
        box = self.box(selector)
        return {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}

    def mouse(self, action, selector, across=0.5):
        """``action`` is Pressed, Moved or Released, and ``across`` is a share of the width."""
        point = self._point(selector, across)
        event = {"type": f"mouse{action}", "button": "left", "clickCount": 1}
        self.call("Input.dispatchMouseEvent", **event, **point)

    def click(self, selector):
        self.mouse("Pressed", selector)
        self.mouse("Released", selector)

    def touch(self, selector, *path):
        """Puts a finger down at the first share of the width, and moves it through the others."""
        for index, across in enumerate(path):
            kind = "touchMove" if index else "touchStart"
            point = self._point(selector, across)
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=[point])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            code = KEY_CODES[key]
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)

    def canvas(self):
        address = self.value("document.querySelector('canvas').toDataURL()")
        return np.array(_decoded(address.partition(",")[2]))

    def screenshot(self):
        return _decoded(self.call("Page.captureScreenshot")["data"])


def _decoded(text):
    return Image.open(io.BytesIO(base64.b64decode(text))).convert("RGBA")
