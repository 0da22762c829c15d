"""A real sshd on a free loopback port, with throwaway keys and its own configuration."""

import getpass
import os
import pwd
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

SSHD = shutil.which("sshd", path=os.environ.get("PATH", "") + ":/usr/sbin")


def make_key(path: Path) -> None:
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", path], check=True)


def processes_using(home: Path, variable: str = "XOR_TUI_HOME") -> list[int]:
    """The live processes in whose environment `variable` is `home`."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"{variable}={home}".encode() in (process / "environ").read_bytes().split(b"\0"):
                found.append(int(process.name))
    return found


class Server:
    """Write `authorized_keys` once it has been entered. `is_typical` keeps OpenSSH's slow key exchange."""

    def __init__(self, folder: Path, *, is_typical: bool = False) -> None:
        self.folder, self._is_typical = folder, is_typical
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        make_key(folder / "host")

    def processes(self) -> list[int]:
        """The live processes of this server's sessions."""
        return processes_using(self.folder, "HOME")

    def _configure(self) -> None:
        settings = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": self.folder / "host",
            "AuthorizedKeysFile": self.authorized_keys,
            "PidFile": "none",
            "StrictModes": "yes",
            "PasswordAuthentication": "no",
            "KbdInteractiveAuthentication": "no",
            "PrintMotd": "no",
            "PrintLastLog": "no",
            "MaxStartups": 200,
            "Subsystem": "sftp internal-sftp",
            # A home of its own keeps the real account's start-up files out of it.
            "SetEnv": f"HOME={self.folder} LANG=C.UTF-8 PATH={Path(sys.executable).parent}:/usr/bin:/bin "
            f"PYTHONWARNINGS={os.environ.get('PYTHONWARNINGS', '')}",
        }
        if not self._is_typical:
            settings["KexAlgorithms"] = "curve25519-sha256"
        (self.folder / "sshd_config").write_text(
            "".join(f"{name} {value}\n" for name, value in settings.items())
        )

    def __enter__(self) -> Server:
        # StrictModes refuses keys anywhere under a folder that others can write to, such as /tmp.
        self._private = TemporaryDirectory(prefix=".xor-tui-sshd-", dir=pwd.getpwuid(os.getuid()).pw_dir)
        self.authorized_keys = Path(self._private.name) / ".ssh" / "authorized_keys"
        self.authorized_keys.parent.mkdir(0o700)
        self.authorized_keys.touch(0o600)
        self._configure()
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
        self._private.cleanup()
        for process in self.processes():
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
