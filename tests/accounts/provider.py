"""An OpenID Connect provider on loopback that signs in whoever `claims` describes."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT, SECRET = "itembank", "a secret of the tests, long enough to sign with"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            server.challenges[code] = asked["code_challenge"]
            back = urlencode({"code": code, "state": asked["state"]})
            self.answer(302, {}, Location=f"{asked['redirect_uri']}?{back}")
        elif address.path == "/userinfo":
            self.answer(200, server.claims)
        else:
            ends = {"authorization": "authorize", "token": "token", "userinfo": "userinfo"}
            found = {f"{name}_endpoint": f"{server.url}/{path}" for name, path in ends.items()}
            self.answer(200, found | {"issuer": server.url, "jwks_uri": f"{server.url}/keys"})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        digest = hashlib.sha256(sent["code_verifier"].encode()).digest()
        proof = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        if (self.server.challenges.pop(sent["code"], ""), sent["client_secret"]) != (proof, SECRET):
            return self.answer(400, {"error": "invalid_grant"})
        claims = {"iss": self.server.url, "aud": CLIENT, "exp": time.time() + 600}
        token = jwt.encode(claims | self.server.claims, SECRET)
        return self.answer(200, {"access_token": "a", "token_type": "Bearer", "id_token": token})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def running_provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.challenges = f"http://127.0.0.1:{server.server_port}", {}
        server.claims = {"sub": "17", "preferred_username": "visitor"}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
