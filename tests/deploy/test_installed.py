"""The Debian package and the tarball, each installed in a bare Debian 12."""

from commands import package
from containers import ContainerTest
from harness import wait_until

INSTALL = "apt-get install -y -qq --no-install-recommends"


class Installed(ContainerTest):
    def test_the_debian_package_lives_under_systemd(self):
        mounted = "--volume", f"{package('.deb')}:/mnt/orrery.deb:ro"
        self.build_with("orrery-test-systemd", f"{INSTALL} systemd dbus && {INSTALL} --download-only /mnt/orrery.deb", *mounted)
        # Without that capability, systemd would pass over the unit's protections.
        container = self.start("--systemd", "always", "--cap-add", "SYS_ADMIN", *mounted, "orrery-test-systemd", "/lib/systemd/systemd")

        def shell(command):
            return self.podman("exec", container, "sh", "-ec", command).strip()

        def main_process():
            return shell("systemctl show --value --property MainPID orrery")

        wait_until(lambda: self.succeeds(container, "systemctl", "is-active", "multi-user.target"))
        shell(f"{INSTALL} /mnt/orrery.deb")
        self.assertEqual(shell("systemctl is-active orrery; systemctl is-enabled orrery"), "active\nenabled")
        self.assert_serves(container)
        first = main_process()
        self.assertEqual(shell(f"stat -c %U /proc/{first} /var/lib/orrery"), "orrery\norrery")
        self.assertRegex(shell(f"cat /proc/{first}/mountinfo"), r"(?m)^\S+ \S+ \S+ / / ro")
        shell("systemctl reload orrery; runuser -u orrery -- orrery room list --data-dir /var/lib/orrery")
        self.assertEqual(main_process(), first)

        shell("systemctl kill --signal KILL orrery")
        wait_until(lambda: main_process() not in (first, "0"))
        shell("echo 'seed = \"mine\"' >>/etc/orrery/orrery.toml; dpkg --install /mnt/orrery.deb")
        self.assertIn('"seed":"mine"', self.fetch(container, 7420, "/v1/universe"))

        shell("dpkg --purge orrery; test ! -e /etc/orrery; test -d /var/lib/orrery")
        self.assertFalse(self.succeeds(container, "systemctl", "is-active", "orrery"))

    def test_the_tarball_needs_only_openssl(self):
        mounted = "--volume", f"{package('.tar.gz')}:/mnt/orrery.tar.gz:ro"
        self.build_with("orrery-test-tarball", f"{INSTALL} libssl3 && tar -xf /mnt/orrery.tar.gz --strip-components 1 -C /usr/local", *mounted)
        self.assert_serves(self.start("--user", "nobody", "orrery-test-tarball", "orrery", "serve"))
