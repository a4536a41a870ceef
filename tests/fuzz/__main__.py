import sys

from tests.fuzz.mutations import main

if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
