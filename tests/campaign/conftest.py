"""A real browser for the report's tests."""

import os
import socket
import sys
from pathlib import Path

import pytest
from selenium import webdriver


@pytest.fixture(scope="session")
def deaf_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(scope="session")
def browser(tmp_path_factory, deaf_port):
    prefix = Path(sys.prefix)
    options = webdriver.FirefoxOptions()
    options.binary_location = str(prefix / "bin" / "FirefoxApp" / "firefox")
    options.add_argument("--headless")
    # A proxy that refuses every connection keeps the browser's own services off the network.
    options.set_preference("network.proxy.type", 1)
    for scheme in "http", "ssl":
        options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
        options.set_preference(f"network.proxy.{scheme}_port", deaf_port)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    # conda-forge's Firefox does not look for GTK in the prefix.
    environment = {**os.environ, "LD_LIBRARY_PATH": str(prefix / "lib"), "HOME": str(tmp_path_factory.mktemp("home"))}
    service = webdriver.FirefoxService(str(prefix / "bin" / "geckodriver"), env=environment)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        with webdriver.Firefox(options=options, service=service) as firefox:
            firefox.set_window_size(1400, 1000)
            yield firefox
