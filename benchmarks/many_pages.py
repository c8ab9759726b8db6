"""Ask for 32 Players pages at once, each under a new filter: first awaiting all, then only the last.

python benchmarks/many_pages.py LIBRARY
"""

import socket
import sys
import threading
import time

import uvicorn

from tellwise.library.library import Library
from tellwise.web.server import create_app

PAGES = 32


def main() -> None:
    server = uvicorn.Server(uvicorn.Config(create_app(Library(sys.argv[1])), log_level="warning"))
    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()

    def ask(depth: int) -> socket.socket:
        connection = socket.create_connection(listener.getsockname())
        connection.sendall(f"GET /players?depth={depth}-500 HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
        return connection

    def wait(connection: socket.socket) -> None:
        with connection, connection.makefile("rb") as answer:
            assert b" 200 " in answer.read()[:20]

    wait(ask(1))
    for name, first, awaited in (("all awaited", 10, PAGES), ("31 left at once", 50, 1)):
        start, connections = time.process_time(), [ask(first + number) for number in range(PAGES)]
        time.sleep(0.2)
        for connection in connections[:-awaited]:
            connection.close()
        ends = []
        for connection in connections[-awaited:]:
            wait(connection)
            ends.append(time.process_time() - start)
        print(
            f"{name}: the first answer after {ends[0]:.1f} CPU s, the last after {ends[-1]:.1f}", flush=True
        )


if __name__ == "__main__":
    main()
