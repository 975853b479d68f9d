"""`serve PORT...` answers on these ports, by TCP and UDP. `send 'PORT/PROTOCOL FROM TO'...` says what became of each."""
import json
import select
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

TYPES = {"tcp": socket.SOCK_STREAM, "udp": socket.SOCK_DGRAM}


def serve(ports):
    sockets = []
    for port in ports:
        for kind in TYPES.values():
            sockets.append(socket.socket(socket.AF_INET6, kind))
            sockets[-1].setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            sockets[-1].bind(("::", int(port)))
            if kind == socket.SOCK_STREAM:
                sockets[-1].listen()
    while True:
        for ready in select.select(sockets, [], [])[0]:
            if ready.type == socket.SOCK_STREAM:
                ready.accept()[0].close()
            else:
                ready.sendto(*ready.recvfrom(1))


def send(packet):
    port, protocol, source, target = packet.replace("/", " ").split()
    with socket.socket(socket.AF_INET6 if ":" in source else socket.AF_INET, TYPES[protocol]) as sender:
        sender.settimeout(0.7)
        sender.bind((source, 0))
        try:
            sender.connect((target, int(port)))
            if protocol == "udp":
                sender.send(b"x")
                sender.recv(1)
            return "open"
        except TimeoutError:
            return "dropped"
        except OSError:
            return "rejected"


if sys.argv[1] == "serve":
    serve(sys.argv[2:])
print(json.dumps(list(ThreadPoolExecutor(32).map(send, sys.argv[2:]))))
