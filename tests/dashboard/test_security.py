"""Who may talk to the server."""

from serving import upload

TOKEN = "a-token-of-some-length"


def test_foreign_hosts_and_origins_are_refused(opened, planted):
    _, client = opened(planted)
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    assert [
        client.get("/", headers={"Host": host}).status_code for host in ("127.0.0.1:1", "[::1]:1", "other.example")
    ] == [200, 200, 403]
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert client.post("/_dash-update-component", json={}, headers=headers).status_code == 403


def test_a_token_guards_every_route(opened, planted):
    _, client = opened(planted, TOKEN)
    for path in ("/", "/_dash-layout", "/download/study.csv", "/?token=wrong"):
        assert client.get(path).status_code == 401
    assert upload(client, "x.bed", b"x").status_code == 401
    assert client.get(f"/models?cell=A&token={TOKEN}").headers["Location"] == "/models?cell=A"
    assert client.get("/_dash-layout").status_code == 200
