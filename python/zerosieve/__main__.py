"""`python -m zerosieve --include` prints the folder of the headers. Other words go to the command."""

import sys

from ._files import get_include, run_program

if sys.argv[1:] == ["--include"]:
    print(get_include())
else:
    run_program()
