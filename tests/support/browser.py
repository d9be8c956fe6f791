"""Headless Chromium, driven through its DevTools pipe."""

import json
import os
import shutil
import subprocess
import time

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_FLAGS = (
    "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-sync "
    "--disable-background-networking --disable-component-update --disable-extensions"
)


class Browser:
    """One tab. `errors` has what its pages threw or were refused, and `requests` what they asked for."""

    def __init__(self, profile):
        flags = [*_FLAGS.split(), f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        on_3_and_4 = 'exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(["sh", "-c", on_3_and_4, CHROMIUM, *flags], **pipes)
        self._calls, self._unread, self._session = 0, b"", {}
        self.errors, self.requests = [], []
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")

    def close(self):
        self._process.stdin.close()  # at which it ends
        self._process.wait(60)
        self._process.stdout.close()

    def call(self, method, **params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._receive()).get("id") != self._calls:
            is_error = (
                reply.get("method") == "Log.entryAdded" and reply["params"]["entry"]["level"] == "error"
            )
            if is_error or reply.get("method") == "Runtime.exceptionThrown":
                self.errors.append(reply["params"])
            elif reply.get("method") == "Network.requestWillBeSent":
                self.requests.append(reply["params"]["request"]["url"])
        assert "result" in reply, reply
        return reply["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1()
            assert more, "Chromium has ended"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def open(self, path, width=1400):
        self.errors, self.requests = [], []
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Page.navigate", url=path.as_uri())
        self.until(f"location.href == {json.dumps(path.as_uri())} && document.readyState == 'complete'")

    def value(self, script):
        found = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in found, found
        return found["result"].get("value")

    def until(self, script):
        deadline = time.monotonic() + 60
        while not self.value(script):
            assert not self.errors and time.monotonic() < deadline, (script, self.errors)
            time.sleep(0.02)

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)")

    def click(self, selector, across=0.5):
        element = f"document.querySelector({json.dumps(selector)})"
        self.value(f"{element}.scrollIntoView({{block: 'center'}})")
        box = self.value(f"{element}.getClientRects()[0].toJSON()")
        at = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)
