"""The README's two commands, in a fresh clone of the last commit in a bare Debian 12."""

import os
from contextlib import ExitStack

from commands import ROOT, run
from containers import BASE, BUILD_PATIENCE_S, ContainerTest
from fleet import reserve_port


class Readme(ContainerTest):
    def follow_as(self, user, preparation):
        # The clone has the checkout's path, since the tests compile that in, and so find themselves in ccache.
        home = self.folder / user
        home.mkdir()
        run("git", "clone", "--quiet", f"file://{ROOT}", home / "clone")
        _, cache, *settings = self.compiler_cache(ROOT)
        # The overlay keeps what the container does to the cache from the host.
        container = self.start("--init", "--volume", f"{cache}:O", *settings, "--env", "LANG", "--env",
                               f"ORRERY_WERROR={os.environ.get('ORRERY_WERROR', '')}", BASE, "sleep", BUILD_PATIENCE_S, network="host")
        self.podman("exec", container, "mkdir", "-p", ROOT.parent)
        self.podman("cp", home / "clone", f"{container}:{ROOT}")
        self.podman("exec", container, "sh", "-ec", preparation)
        inside = "exec", "--user", user, "--workdir", ROOT

        port = reserve_port(self.enterContext(ExitStack()))
        serve = f"tools/run --listen 127.0.0.1:{port} >/tmp/out 2>/tmp/log &\n" \
                "until grep -qs listening /tmp/out; do kill -0 $! || { cat /tmp/log; exit 1; }; sleep 1; done"
        self.podman(*inside, container, "bash", "-c", serve, patience_s=BUILD_PATIENCE_S)
        self.assert_serves(container, ROOT / "build/release/orrery", port)
        self.assertIn("100% tests passed", self.podman(*inside, container, "tools/test", patience_s=BUILD_PATIENCE_S))

    def test_as_root(self):
        self.follow_as("root", "true")

    def test_as_a_user_with_sudo(self):
        self.follow_as("ada", "apt-get update -qq; apt-get install -y -qq sudo; useradd --create-home ada\n"
                              f"echo 'ada ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/ada; chown -R ada: {ROOT} /ccache")
