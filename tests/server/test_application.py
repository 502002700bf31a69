"""The app as `streamlit run app.py` serves it."""

import gzip
import re
from urllib.request import ProxyHandler, Request, build_opener

import brotli
from streamlit.testing.v1 import AppTest

from benchmarks.server import ROOT, Server


class RunByStreamlit(Server):
    def arguments(self):
        return ["-m", "streamlit", "run", "app.py", f"--server.port={self.port}", "--server.headless=true"]


def test_the_front_end_is_compressed_for_those_who_accept_it():
    fetch = build_opener(ProxyHandler({})).open
    with RunByStreamlit() as server:
        script = re.search(r'src="\.(/static/js/[^"]+)"', fetch(server.url).read().decode())[1]
        plain = fetch(server.url + script).read()
        for accepted, library in (("deflate, gzip", gzip), ("gzip, br", brotli)):
            packed = fetch(Request(server.url + script, headers={"Accept-Encoding": accepted}))
            assert packed.headers["Content-Encoding"] == accepted.split()[-1]
            assert packed.headers.get_content_subtype() == "javascript"
            assert library.decompress(packed.read()) == plain


def test_a_bug_shows_visitors_no_path(monkeypatch):
    monkeypatch.chdir(ROOT)
    (shown,) = AppTest.from_string("open('/secret/place')").run().exception
    assert "secret" not in shown.message and not shown.stack_trace
