import socket
import tomllib

import pytest

from mpe_core import InputError
from mpe_ui.server import serve


def test_a_taken_port_is_named_with_a_way_out():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} is taken.*--port"):
            serve.serve("127.0.0.1", port)


@pytest.mark.parametrize(("host", "port", "message"), [("", 8501, "host is empty"), ("127.0.0.1", 0, "1 to")])
def test_an_unusable_address_is_refused(host, port, message):
    with pytest.raises(InputError, match=message):
        serve.serve(host, port)


def test_the_shipped_settings_keep_the_app_to_this_computer():
    settings = tomllib.loads(
        (serve.app_path().parent / ".streamlit" / "config.toml").read_text(encoding="utf-8")
    )
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["browser"]["gatherUsageStats"] is False
    assert settings["client"]["toolbarMode"] == "viewer"
