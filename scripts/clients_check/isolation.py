"""Keeps the clients away from the network, and from the real home and its credentials."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys

# Some kernels put these into every new namespace. They are down, and lead nowhere.
_IDLE_TUNNELS = {"tunl0", "sit0", "gre0", "gretap0", "erspan0", "ip_vti0", "ip6_vti0", "ip6tnl0", "ip6gre0"}
_SET_INTERFACE_FLAGS, _UP = 0x8914, 0x1


def bare_environment(home):
    """It inherits no key, proxy or setting."""
    folders = {"HOME": home, "CLAUDE_CONFIG_DIR": home / ".claude", "CODEX_HOME": home / ".codex", "TMPDIR": home}
    return {name: str(folder) for name, folder in folders.items()} | {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}


def run_isolated(command, home):
    """In a new network namespace, and not as root, whom Claude Code does not let skip its permissions."""
    if not shutil.which("unshare"):
        sys.exit("The clients run only in a network namespace, which needs Linux and the program unshare.")
    namespaces = ["--net", "--user", "--map-user=1000", "--map-group=1000", "--keep-caps"]
    return subprocess.run(["unshare", *namespaces, *command], env=bare_environment(home), check=False).returncode


def enter_isolation():
    """Refuses to go on where anything but loopback could be reached. A new namespace starts with that down too."""
    if others := sorted({name for _, name in socket.if_nameindex()} - {"lo"} - _IDLE_TUNNELS):
        sys.exit(f"The clients run only where loopback is the only network, and here is also {', '.join(others)}.")
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
