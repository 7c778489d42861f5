"""scripts/operation_names.py writes for an operation the names that the tree has for it."""

import re
import subprocess
import sys
from pathlib import Path

from program import ProgramTest, main

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ("svna/operations.h", "svna/generic.h", "include/zerosieve/expr.h")
FUNCTIONS, PACKAGE = "python/zerosieve/_functions.py", "python/zerosieve/__init__.py"


class Names(ProgramTest):
    def restored(self, *names):
        """The files after the script has run on a copy that lacks those names."""
        paths = (*HEADERS, FUNCTIONS, PACKAGE)
        for path in paths:
            text = (ROOT / path).read_text()
            for name in names if path != HEADERS[0] else ():
                text = re.sub(rf'^(.*_{name}\(|{name}: ).*\n| "?{name}"?,', "", text, flags=re.M)
                self.assertNotRegex(text, rf"[^a-z]{name}\b")
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text)
        script = [sys.executable, ROOT / "scripts/operation_names.py", "--root", self.folder]
        said = subprocess.check_output(script, text=True)
        self.assertEqual([line.split()[-1] for line in said.splitlines()], list(names))
        return {path: (self.folder / path).read_text() for path in paths}

    def test_nothing_is_missing_or_changed(self):
        for path, text in self.restored().items():
            self.assertEqual(text, (ROOT / path).read_text())

    def test_each_shape_and_neighbours(self):
        texts = self.restored("rhypot", "rnorm3d", "rsqrt")
        for path in HEADERS:
            self.assertEqual(texts[path], (ROOT / path).read_text())
        self.assertCountEqual(texts[FUNCTIONS].splitlines(), (ROOT / FUNCTIONS).read_text().splitlines())
        self.assertCountEqual(texts[PACKAGE].split(), (ROOT / PACKAGE).read_text().split())
        scope = {}
        exec(texts[PACKAGE][texts[PACKAGE].index("__all__") :], scope)
        self.assertIn("rsqrt", scope["__all__"])


if __name__ == "__main__":
    main()
