"""Loading its modules is most of Synapse's start, so one process loads them and forks a homeserver for each test.

`serve SOCKET` is that process. It ends when its standard input closes.
`run SOCKET` stands for one homeserver, in the current folder. Each ends when the other does.
"""

import gc
import os
import select
import signal
import socket
import sys
import threading

STANDARD_STREAMS = [0, 1, 2]


def exit_when_closed(descriptor):
    def watch():
        os.read(descriptor, 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def renew_reactor():
    """Twisted made its poller and its waker on import. Forks that shared them would take each other's events."""
    from twisted.internet import reactor

    reactor._poller.close()
    reactor._poller = select.epoll()
    for watched in (reactor._reads, reactor._selectables, reactor._internalReaders):
        watched.clear()
    reactor.waker = None
    reactor.installWaker()


def become_homeserver(connection, homeserver):
    folder, streams, _, _ = socket.recv_fds(connection, 4096, len(STANDARD_STREAMS))
    for received, standard in zip(streams, STANDARD_STREAMS, strict=True):
        os.dup2(received, standard)
    os.chdir(folder)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    exit_when_closed(connection.fileno())
    renew_reactor()
    gc.enable()
    sys.argv[1:] = ["-c", "homeserver.yaml"]
    homeserver.main()


def serve(path):
    gc.disable()
    from synapse.app import homeserver

    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    listener.listen(64)
    print("ready", flush=True)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        if os.fork() == 0:
            listener.close()
            become_homeserver(connection, homeserver)
            return
        connection.close()
    os.remove(path)


def run(path):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(path)
    socket.send_fds(connection, [os.getcwdb()], STANDARD_STREAMS)
    exit_when_closed(0)
    connection.recv(1)


{"serve": serve, "run": run}[sys.argv[1]](sys.argv[2])
