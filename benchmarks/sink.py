"""A fast receiver on loopback that counts who was reached, for every sender in the comparison.

A POST is answered after `--delay-ms`. `GET /stats/N` waits until N people are reached, so that no
polling takes time from a sender. It gives the counts, and when the last new one was reached.
"""

import argparse
import asyncio
import json
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
#: Every sender names its recipients by these phone numbers.
PHONE = re.compile(rb'(?:"\+86|%22)(138\d{8})')
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def response(body):
    return b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


OK = response(b'{"Code":"OK","BizId":"1^0"}')


class Tally:
    def __init__(self):
        self.requests, self.phones, self.last = 0, set(), None
        #: The count that somebody waits for, and their connection.
        self.wanted, self.waiting = 0, None

    def add(self, body):
        self.requests += 1
        before = len(self.phones)
        self.phones.update(PHONE.findall(body))
        if len(self.phones) > before:
            self.last = time.time()
            self.answer()

    def answer(self):
        if self.waiting and len(self.phones) >= self.wanted:
            self.waiting.write(response(json.dumps(self.stats()).encode()))
            self.waiting = None

    def stats(self):
        return {"requests": self.requests, "reached": len(self.phones), "last": self.last}


class Sink(asyncio.Protocol):
    def __init__(self, tally, delay):
        self.tally, self.delay, self.buffer = tally, delay, b""

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self.buffer += data
        while (split := self.buffer.find(b"\r\n\r\n")) >= 0:
            length = LENGTH.search(self.buffer, 0, split)
            end = split + 4 + (int(length[1]) if length else 0)
            if len(self.buffer) < end:
                return
            request, self.buffer = self.buffer[:end], self.buffer[end:]
            if request.startswith(b"GET"):
                self.tally.wanted = int(request.split()[1].rpartition(b"/")[2])
                self.tally.waiting = self.transport
                self.tally.answer()
                continue
            self.tally.add(request[split:])
            if self.delay:
                asyncio.get_running_loop().call_later(self.delay, self.transport.write, OK)
            else:
                self.transport.write(OK)


def call(url, body=None):
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
    with _DIRECT.open(request, timeout=300) as reply:
        return reply.read()


def stats(url, reached=0):
    return json.loads(call(f"{url}/stats/{reached}"))


@contextmanager
def running(delay_ms):
    """The URL of a sink in a process of its own."""
    command = [sys.executable, "-m", "benchmarks.sink", f"--delay-ms={delay_ms}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


async def serve(delay):
    tally, loop = Tally(), asyncio.get_running_loop()
    server = await loop.create_server(lambda: Sink(tally, delay), "127.0.0.1", 0, backlog=4096)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delay-ms", type=float, default=0)
    asyncio.run(serve(parser.parse_args().delay_ms / 1000))
