"""From a folder of students' public keys to authorized_keys lines."""

import base64
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from xor_tui.classroom.roster import seat_id, seat_name
from xor_tui.errors import Refusal
from xor_tui.files import decode, read_bytes

KEY_TYPE = (
    r"ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp(?:256|384|521)|sk-(?:ssh-ed25519|ecdsa-sha2-nistp256)@openssh\.com"
)
PUTTY_KEY = re.compile(r"-+ BEGIN SSH2 PUBLIC KEY -+\s(.*?)-+ END SSH2 PUBLIC KEY -+", re.DOTALL)


class AuthorizedKey(NamedTuple):
    file: Path
    key: str
    text: str


def _key(encoded: str, kind: str = "") -> str:
    """The type and the key alone: no option or comment of the student's reaches the output."""
    try:
        blob = base64.b64decode(encoded, validate=True)
    except ValueError as error:
        raise Refusal("the key is cut short or mistyped. Ask for the file again.") from error
    kind = kind or blob[4 : 4 + int.from_bytes(blob[:4], "big")].decode("ascii", "replace")
    key = f"{kind} {encoded}"
    if not re.fullmatch(KEY_TYPE, kind) or not _is_read_by_openssh(key):
        raise Refusal(
            "the key is cut short or mistyped, or is not Ed25519, ECDSA or RSA of a size that OpenSSH takes. "
            "Ask for the file again."
        )
    return key


def _is_read_by_openssh(key: str) -> bool:
    command = ["ssh-keygen", "-l", "-f", "-"]
    return subprocess.run(command, input=f"{key}\n", capture_output=True, text=True).returncode == 0


def _keys_in(text: str) -> list[str]:
    if "PRIVATE KEY" in text or "PuTTY-User-Key-File" in text:
        raise Refusal("this is a private key. Delete it, and ask for a new key's .pub file.")
    if bodies := PUTTY_KEY.findall(text):
        return [_key("".join(re.sub(r"(?m)^[^:\n]+:(.*\\\r?\n)*.*$", "", body).split())) for body in bodies]
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]
    matches = [re.fullmatch(rf"({KEY_TYPE})\s+(\S+)(\s.*)?", line) for line in lines]
    if not lines or not all(matches):
        raise Refusal(
            "each line must be one public key, starting like ssh-ed25519, with no options before it."
        )
    return [_key(match[2], match[1]) for match in matches if match]


def _home_flag(home: Path | None) -> str:
    if home is None:
        return ""
    # Within single quotes, these are what sshd or one login shell or another would still act on.
    if not str(home).isprintable() or re.search(r"""["'\\!]""", str(home)):
        raise Refusal(f"The login shell would misread the path {home}. Choose a plainer one.")
    return f" --home {shlex.quote(str(home))}"


def is_line_for(home: Path | None, line: str) -> bool:
    start = r'restrict,pty,command="\S+ -I -m xor_tui seat \S+( --staff)?'
    return bool(re.match(f'{start}{re.escape(_home_flag(home))}" ', line))


def key_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise Refusal(
            f"{folder} is not a folder. Put one public key file per student in one, named after the student."
        )
    return sorted(each for each in folder.iterdir() if each.is_file() and not each.name.startswith("."))


def authorized_keys(seats: dict[Path, str], staff: list[Path], home: Path | None) -> list[AuthorizedKey]:
    """Without `home`, the logs go to the data folder of the account that sshd logs in to."""
    flag = _home_flag(home)
    if not shutil.which("ssh-keygen"):
        raise Refusal(
            "Checking the keys needs ssh-keygen. Install OpenSSH's client (Debian: openssh-client)."
        )
    if not re.fullmatch(r"[\w./+@-]+", sys.executable):
        raise Refusal(
            f"The login shell would misread the path {sys.executable}. Install xor-tui under a plainer one."
        )
    opens = seats | {path: f"{seat_name(seat_id(path.name))} --staff" for path in staff}
    owners: dict[str, Path] = {}
    problems = []
    for path in opens:
        try:
            for key in _keys_in(decode(read_bytes(path, 1), path)):
                if opens[owners.setdefault(key, path)] != opens[path]:
                    raise Refusal(
                        f"it holds the same key as {owners[key].name}. Each person needs their own."
                    )
        except Refusal as refusal:
            problems.append(f"{path.name}: {refusal}")
    if problems:
        raise Refusal("\n".join(problems))
    # -I: neither the environment nor the working folder can change what Python imports.
    start = f'restrict,pty,command="{sys.executable} -I -m xor_tui seat'
    return [
        AuthorizedKey(path, key, f'{start} {opens[path]}{flag}" {key} {opens[path].split()[0]}')
        for key, path in owners.items()
    ]
