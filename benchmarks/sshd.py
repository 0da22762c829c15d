"""A real sshd on a free loopback port, with throwaway keys and its own configuration."""

import getpass
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

SSHD = shutil.which("sshd", path=os.environ.get("PATH", "") + ":/usr/sbin")


def make_key(path: Path) -> None:
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", path], check=True)


def processes_using(home: Path) -> list[int]:
    """The live processes whose XOR_TUI_HOME is `home`."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"XOR_TUI_HOME={home}\0".encode() in (folder / "environ").read_bytes():
                found.append(int(folder.name))
    return found


class Server:
    def __init__(self, folder: Path) -> None:
        self.folder, self.home, self.authorized_keys = (
            folder,
            folder / "server-home",
            folder / "authorized_keys",
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        make_key(folder / "host")
        settings = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": folder / "host",
            "AuthorizedKeysFile": self.authorized_keys,
            "PidFile": "none",
            "StrictModes": "no",
            "PasswordAuthentication": "no",
            "KbdInteractiveAuthentication": "no",
            "PrintMotd": "no",
            "PrintLastLog": "no",
            "MaxStartups": 200,
            "Subsystem": "sftp internal-sftp",
            # A home of its own keeps the real account's start-up files out of it.
            "SetEnv": f"XOR_TUI_HOME={self.home} HOME={folder} LANG=C.UTF-8 "
            f"PATH={Path(sys.executable).parent}:/usr/bin:/bin",
        }
        (folder / "sshd_config").write_text("".join(f"{name} {value}\n" for name, value in settings.items()))

    def __enter__(self) -> "Server":
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        self._process = subprocess.Popen(
            [SSHD, "-D", "-f", self.folder / "sshd_config", "-E", self.folder / "sshd.log"]
        )
        for _ in range(200):
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
                return self
            time.sleep(0.05)
        self._process.kill()
        raise RuntimeError((self.folder / "sshd.log").read_text())

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.wait()
        for process in processes_using(self.home):
            with suppress(ProcessLookupError):
                os.kill(process, 9)

    def ssh(self, key: Path, *flags: str) -> list[str]:
        options = [
            "IdentitiesOnly=yes",
            "BatchMode=yes",
            "StrictHostKeyChecking=no",
            "UserKnownHostsFile=/dev/null",
            "LogLevel=ERROR",
        ]
        return [
            "ssh",
            "-F",
            "none",
            "-p",
            str(self.port),
            "-i",
            str(key),
            *(f"-o{each}" for each in options),
            *flags,
            f"{getpass.getuser()}@127.0.0.1",
        ]
