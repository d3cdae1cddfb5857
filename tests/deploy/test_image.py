"""deploy/Dockerfile and deploy/compose.yaml, built and run with podman. Their only network is their own loopback."""

import json
import os
import secrets
import subprocess

from commands import ROOT, attempt, run, version
from containers import BASE, ContainerTest
from harness import wait_until

IMAGE, NGINX_IMAGE = "orrery-test", "orrery-test-nginx"
LOCKED_DOWN = "--read-only", "--read-only-tmpfs=false", "--cap-drop", "ALL", "--security-opt", "no-new-privileges"


class Image(ContainerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.build(IMAGE, "--file", ROOT / "deploy/Dockerfile", "--build-arg", f"BASE={BASE}", "--build-arg",
                  f"VERSION={version()}", "--build-arg", f"ORRERY_WERROR={os.environ.get('ORRERY_WERROR', '')}",
                  *cls.compiler_cache("/src"), ROOT)

    def verify_beside(self, container, port, *flags):
        """From a container of its own, since --verify needs a /tmp that it can write to."""
        self.podman("run", "--rm", "--pull", "never", "--network", f"container:{container}", IMAGE, "load", "--verify",
                    "--requests", 200, "--url", f"ws://127.0.0.1:{port}/v1/stream", *flags)

    def test_it_is_small_and_labelled(self):
        [image] = json.loads(self.podman("image", "inspect", IMAGE))
        print(f"{image['Size'] / 1e6:.1f} MB ", end="", flush=True)
        self.assertLess(image["Size"], 120e6)
        self.assertEqual(image["Labels"]["org.opencontainers.image.version"], version())

    def test_it_serves_with_no_privilege_and_stops_as_process_1(self):
        container = self.start(*LOCKED_DOWN, "--cpus", 1, "--memory", "256m", IMAGE)
        wait_until(lambda: self.succeeds(container, "orrery", "healthcheck"))
        self.assertIn("<canvas", self.fetch(container, 7420, "/"))
        self.verify_beside(container, 7420)
        self.podman("healthcheck", "run", container)
        self.assertEqual(self.podman("exec", container, "id", "-u"), "10001\n")
        metrics = self.fetch(container, 7420, "/metrics")
        self.assertIn("\norrery_workers 1\n", metrics)
        self.assertIn(f"\norrery_cache_limit_bytes {64 << 20}\n", metrics)
        self.podman("stop", container)
        self.assertEqual(self.podman("wait", container), "0\n")

    def test_its_health_check_fails_where_nothing_serves(self):
        container = self.start("--entrypoint", "sleep", IMAGE, "infinity")
        self.assertEqual(attempt("podman", "healthcheck", "run", container, **self.engine).returncode, 1)

    def test_compose_runs_the_fleet(self):
        self.build_with(NGINX_IMAGE, "apt-get install -y -qq --no-install-recommends nginx-light")
        socket = self.folder / "podman.sock"
        service = self.enterContext(subprocess.Popen(["podman", "system", "service", "--time", "600", f"unix://{socket}"],
                                                     env=os.environ | self.engine))
        self.addCleanup(service.terminate)
        wait_until(socket.exists)

        ulimits = f"ulimits: {{ nofile: {min(self.most_files, 65536)}, nproc: 4096 }}"
        variables = {"DOCKER_HOST": f"unix://{socket}", "ORRERY_IMAGE": IMAGE, "NGINX_IMAGE": NGINX_IMAGE}
        compose = ["docker-compose", "--project-name", "orrery-test", "--file", ROOT / "deploy/compose.yaml"]
        self.assertIn("ORRERY_JWT_SECRET", attempt(*compose, "config", **variables).stderr)
        variables["ORRERY_JWT_SECRET"] = secrets.token_hex(32)
        services = run(*compose, "config", "--services", **variables).split()
        (self.folder / "closed.yaml").write_text(
            f"services:\n  network: {{ {ulimits}, network_mode: none, ports: !reset [] }}\n" +
            "".join(f"  {name}: {{ {ulimits} }}\n" for name in services if name != "network"))
        compose += ["--file", self.folder / "closed.yaml"]
        self.addCleanup(run, *compose, "down", "--volumes", **variables)
        run(*compose, "up", "--detach", "--pull", "never", **variables)

        def container(name):
            return run(*compose, "ps", "--quiet", name, **variables).strip()

        for name in services:
            if name not in ("network", "edge"):
                wait_until(lambda: self.succeeds(container(name), "orrery", "healthcheck"))
        client = container("rooms-1")
        token = self.podman("exec", client, "orrery", "token", "--subject", "ada").strip()
        self.verify_beside(client, 8080, "--token", token)
        run(*compose, "stop", "replica-1", **variables)
        run(*compose, "restart", "--no-deps", "edge", **variables)
        wait_until(lambda: self.succeeds(client, "orrery", "healthcheck", "--url", "http://127.0.0.1:8080"))
        self.verify_beside(client, 8080, "--token", token)
        self.assertIn(" 426 ", self.fetch(client, 8080, "/v1/rooms/lobby/stream"))
        self.assertIn(" 401 ", self.fetch(client, 8080, "/v1/universe"))
