"""As much of the Hugging Face Hub as its client needs, on loopback."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "hf_test"


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.private, self.commits = {}, {}
        self.downloads, self.corrupt, self.failing = [], 0, {}

    def commit(self, repository, files):
        history = self.commits.setdefault(repository, {})
        sha = hashlib.sha1(f"{repository}{len(history)}".encode()).hexdigest()
        history[sha] = files
        self.private.setdefault(repository, False)
        return sha


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body=None, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body or {}).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    @property
    def known(self):
        return self.headers.get("Authorization") == f"Bearer {TOKEN}"

    def fails(self):
        """Whether the path holds one of the words that the test has given a status."""
        for words, status in self.server.failing.items():
            if words in self.path:
                self.answer(status, {"errors": [{"message": "No."}]})
                return True
        return False

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.fails():
            return None
        if not self.known:
            return self.answer(401, {"error": "Invalid credentials in Authorization header"})
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            repository = f"{asked['organization']}/{asked['name']}"
            status = 409 if repository in hub.private else 200
            hub.private.setdefault(
                repository, asked.get("private") or asked.get("visibility") == "private"
            )
            return self.answer(status, {"url": f"{hub.url}/{repository}"})
        if "/preupload/" in self.path:
            mode = {"uploadMode": "regular", "shouldIgnore": False}
            return self.answer(200, {"files": [each | mode for each in json.loads(body)["files"]]})
        if match := re.match(r"/api/models/(.+)/commit/", self.path):
            files = [
                line["value"]
                for line in map(json.loads, body.splitlines())
                if line["key"] == "file"
            ]
            sha = hub.commit(
                match[1], {each["path"]: base64.b64decode(each["content"]) for each in files}
            )
            return self.answer(
                200, {"commitOid": sha, "commitUrl": f"{hub.url}/{match[1]}/commit/{sha}"}
            )
        return self.answer(200)

    def do_GET(self):
        hub = self.server
        if self.fails():
            return None
        if match := re.match(r"/api/models/(.+)/revision/", self.path):
            return self.answer(200, {"id": match[1], "private": hub.private[match[1]]})
        match = re.fullmatch(r"/(.+)/resolve/(.+)/(.+)", self.path)
        if not match or match[1] not in hub.commits or (hub.private[match[1]] and not self.known):
            return self.answer(404, X_Error_Code="RepoNotFound")
        history = hub.commits[match[1]]
        sha = list(history)[-1] if match[2] == "main" else match[2]
        if sha not in history:
            return self.answer(404, X_Error_Code="RevisionNotFound")
        if match[3] not in history[sha]:
            return self.answer(404, X_Error_Code="EntryNotFound", X_Repo_Commit=sha)
        content = history[sha][match[3]]
        tag = f'"{hashlib.sha256(content).hexdigest()}"'
        if self.command == "GET":
            hub.downloads.append(match[3])
            if hub.corrupt and match[3] == "model.safetensors":
                hub.corrupt -= 1
                content = content[:-4] + b"oops"
        return self.answer(200, content, ETag=tag, X_Repo_Commit=sha)

    do_HEAD = do_GET  # noqa: N815
