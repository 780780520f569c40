"""Runs a line of shell in a pseudo-terminal of 80 columns, and ends as that does: terminal.py LINE"""
import fcntl, os, pty, select, signal, struct, sys, termios

pid, terminal = pty.fork()
if pid == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 80, 0, 0))
    for ignored in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored, signal.SIG_DFL)
    os.execve("/bin/sh", ["sh", "-c", sys.argv[1]], os.environ)

sources = [0, terminal]
while terminal in sources:
    for source in select.select(sources, [], [])[0]:
        try:
            data = os.read(source, 65536)
        except OSError:
            data = b""
        if not data:
            sources.remove(source)
        if source == terminal:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        elif terminal in sources:
            os.write(terminal, data or b"\x04")

status = os.waitpid(pid, 0)[1]
sys.exit(128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status))
