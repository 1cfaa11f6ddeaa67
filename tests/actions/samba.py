"""A Samba server on loopback, mounted with rclone: a share with no exclusive rename, no links and no modes."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

PASSWORD = "test-only"
IS_AVAILABLE = (
    all(map(shutil.which, ("smbd", "smbpasswd", "rclone", "fusermount3")))
    and os.path.exists("/dev/fuse")
    and os.geteuid() == 0
)
_FOLDERS = {"pid directory": "run", "ncalrpc dir": "run", "private dir": "private", "state directory": "state"}
_FOLDERS |= {"cache directory": "cache", "lock directory": "lock"}
_QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Share:
    def __init__(self, home):
        self.home, self.server, self.mount = home, home / "server", home / "mount"
        for name in ("server", "mount", *_FOLDERS.values()):
            (home / name).mkdir(exist_ok=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    @contextmanager
    def served(self):
        lines = [
            "[global]\nserver role = standalone server\ninterfaces = 127.0.0.1\nbind interfaces only = yes",
            f"smb ports = {self.port}\ndisable netbios = yes\nload printers = no\nlog file = {self.home}/log",
            *(f"{setting} = {self.home / name}" for setting, name in _FOLDERS.items()),
            f"[share]\npath = {self.server}\nread only = no\n",
        ]
        (conf := self.home / "smb.conf").write_text("\n".join(lines))
        twice = f"{PASSWORD}\n" * 2
        subprocess.run(["smbpasswd", "-c", conf, "-s", "-a", "root"], input=twice, text=True, capture_output=True)
        server = subprocess.Popen(["smbd", "-F", "--no-process-group", "-s", conf], start_new_session=True, **_QUIET)
        try:
            wait_for(self._is_listening)
            yield self
        finally:
            os.killpg(server.pid, signal.SIGTERM)
            server.wait()

    @contextmanager
    def mounted(self, cache_mode, *options):
        """Afterwards, the server has all that the mount's cache was going to send it."""
        password = subprocess.check_output(["rclone", "obscure", PASSWORD], text=True).strip()
        remote = f":smb,host=127.0.0.1,port={self.port},user=root,pass={password}:share"
        cache = ["--cache-dir", self.home / "rclone", "--vfs-cache-mode", cache_mode, "--vfs-write-back", "200ms"]
        mount = subprocess.Popen(["rclone", "mount", remote, self.mount, "--config", "", *cache, *options], **_QUIET)
        try:
            wait_for(self.mount.is_mount)
            yield self.mount
            time.sleep(1.5)
        finally:
            subprocess.run(["fusermount3", "-uz", self.mount], **_QUIET)
            mount.terminate()
            mount.wait()

    def documents(self):
        """By their path on the server, without dedup's own records."""
        files = (it for it in self.server.rglob("*") if it.is_file() and "dedup-runs" not in it.parts)
        return {it.relative_to(self.server).as_posix(): it.read_bytes() for it in files if it.name != ".dedup-ignore"}

    def _is_listening(self):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port)) == 0
