"""The real loader and the real ucimlrepo, against a local stand-in for UCI."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import certifi
import pytest
import trustme
import ucimlrepo.fetch

from lib.cohorts import files, uci
from lib.cohorts.__main__ import main
from lib.cohorts.columns import SITE_ROWS
from lib.cohorts.tables import DataError, to_csv, validated
from lib.server.shared_results import SharedResults
from lib.ui import cached
from tests.cohorts.published import as_published
from tests.support import visit, words

FAILURE_FILE = "/00519/heart_failure_clinical_records_dataset.csv"
AUTHORITY = trustme.CA()


@pytest.fixture
def published(tables):
    failure = tables.heart_failure.copy()
    failure.loc[:2, "serum_creatinine"] = 1.23
    return validated(tables.heart_disease, failure)


@pytest.fixture
def site(published, monkeypatch, request):
    """Path to body. A missing path is a 404, None never answers, and a body in a tuple fails once."""
    routes, finished = {}, threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in routes:
                self.send_error(404)
            elif isinstance(routes[self.path], tuple):
                [routes[self.path]] = routes[self.path]
                self.send_error(503)
            elif routes[self.path] is None:
                finished.wait()
            else:
                self.send_response(200)
                self.end_headers()
                self.wfile.write(routes[self.path].encode())

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    base = f"http://127.0.0.1:{server.server_port}"
    if authority := getattr(request, "param", None):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        server.socket, base = context.wrap_socket(server.socket, server_side=True), base.replace("http", "https")
    sites = {name: rows.drop(columns="site") for name, rows in published.heart_disease.groupby("site")}
    for name in SITE_ROWS:
        routes[f"/heart-disease/processed.{name}.data"] = sites[name].to_csv(header=False, index=False, na_rep="?")
    routes[FAILURE_FILE] = to_csv(published.heart_failure)
    packaged = {45: sites["cleveland"], 519: published.heart_failure.rename(columns={"DEATH_EVENT": "death_event"})}
    for number, table in packaged.items():
        variables = [{"name": name, "role": "Feature"} for name in table]
        data = {"uci_id": number, "name": "heart", "data_url": f"{base}/{number}.csv", "variables": variables}
        routes[f"/api?id={number}"] = json.dumps(
            {"status": 200, "data": data | {"additional_info": None, "intro_paper": None}}
        )
        routes[f"/{number}.csv"] = to_csv(table)
    monkeypatch.setattr(uci, "_RETRY_SECONDS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(uci, "FILES_URL", base)
    monkeypatch.setattr(ucimlrepo.fetch, "API_BASE_URL", f"{base}/api")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield routes
    finished.set()
    server.shutdown()
    server.server_close()


def test_ucimlrepo_is_the_first_way(site, published):
    del site[FAILURE_FILE], site["/heart-disease/processed.cleveland.data"]
    assert uci.download() == published


@pytest.mark.parametrize("answer", ["<html>Maintenance</html>", '{"status": 404}', None])
def test_the_direct_files_are_the_second(site, published, answer):
    site["/api?id=45"] = answer
    assert uci.download(seconds=4) == published


def test_a_file_that_fails_twice_is_tried_again(site, published):
    path = "/heart-disease/processed.va.data"
    site[path] = ((site[path],),)
    assert uci.download() == published


@pytest.mark.parametrize("damage", [lambda body: body[:900], lambda body: "<html>Maintenance</html>"])
def test_the_app_keeps_every_file_that_did_arrive(site, published, damage):
    path = "/heart-disease/processed.va.data"
    site[path] = damage(site[path])
    tables, problem = uci.download_or_bundled()
    assert (tables, [line.partition(":")[0] for line in str(problem).splitlines()]) == (published, ["va"])


@pytest.mark.parametrize("site", [AUTHORITY], indirect=True, ids=["tls"])
def test_the_direct_files_trust_what_ucimlrepo_trusts(site, published, monkeypatch):
    with pytest.raises(DataError, match="CERTIFICATE_VERIFY_FAILED"):
        uci.download()
    with AUTHORITY.cert_pem.tempfile() as path:
        monkeypatch.setattr(certifi, "where", lambda: path)
        assert uci.download() == published


def test_a_silent_server_meets_the_time_limit(site):
    site["/heart-disease/processed.va.data"] = None
    with pytest.raises(DataError, match=r"within 0\.3 seconds"):
        uci.download(seconds=0.3)


def test_the_command_rewrites_and_reports(site, tables, published, tmp_path, capsys):
    files.write(tables, tmp_path)
    assert main(["--folder", str(tmp_path)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "heart_disease.csv: unchanged",
        "heart_failure.csv: changed serum_creatinine (3 cells)",
    ]
    assert files.read(tmp_path) == published


def test_the_command_rebuilds_support_too_and_says_when_it_cannot(site, study, tmp_path, capsys):
    assert main(["--folder", str(tmp_path)]) == 0
    assert "support.csv was left as it is" in capsys.readouterr().err
    source = as_published(study.table).rename(columns={"sno": "id"})
    site["/api?id=880"] = site["/api?id=45"].replace("45.csv", "880.csv").replace('"Feature"', '"Other"')
    site["/880.csv"] = to_csv(source)
    assert main(["--folder", str(tmp_path)]) == 0
    assert (tmp_path / "support.csv").read_bytes() == (files.DATA / "support.csv").read_bytes()


def test_the_command_keeps_the_old_files_when_a_download_is_cut_short(site, tables, tmp_path, capsys):
    files.write(tables, tmp_path)
    path = "/heart-disease/processed.va.data"
    site[path] = site[path][:900]
    assert main(["--folder", str(tmp_path)]) == 1
    assert "Nothing was changed" in capsys.readouterr().err
    assert files.read(tmp_path) == tables


@pytest.fixture
def fresh_source(monkeypatch):
    monkeypatch.setattr("lib.server.caches._SOURCE", SharedResults(1))
    cached.source.cache_clear()
    yield
    cached.source.cache_clear()


def test_the_app_loads_from_uci_when_asked(site, fresh_source, monkeypatch):
    monkeypatch.setenv("TREE_ROUNDS_DATA", "uci")
    page = words(visit("data"))
    assert "rounded" not in page
    assert "bundled copy" not in page


def test_the_app_keeps_the_bundled_copy_and_says_so(site, fresh_source, monkeypatch):
    monkeypatch.setenv("TREE_ROUNDS_DATA", "uci")
    site.clear()
    page = words(visit("tree", guess="skip"))
    assert "the bundled copy is in use" in page
    assert "26/42" in page


def test_the_default_never_downloads(fresh_source, monkeypatch, tables):
    monkeypatch.setattr(uci, "download_or_bundled", lambda: pytest.fail("downloaded"))
    assert cached.source() == (tables, None)
