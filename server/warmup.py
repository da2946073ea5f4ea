"""`python -m server.warmup` compiles every model now, so that the server's first start is as quick as any other."""

from server.startup.compilers import Compilers
from server.startup.warmup import WarmUp

if __name__ == "__main__":
    WarmUp(Compilers()).run()
