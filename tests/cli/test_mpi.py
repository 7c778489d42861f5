"""zerosieve-mpi, whose path is ZEROSIEVE_MPI, gives what zerosieve gives."""

import json
import os
import shutil
import subprocess
from collections import Counter

from formats import read_stl
from program import DEVICE, SCENES, SPHERE, ProgramTest, main, skip

MPI_PROGRAM = os.environ["ZEROSIEVE_MPI"]
QUARTIC = str(SCENES / "quartic.zs")
# Open MPI keeps some memory to the end, and CI may be root on fewer cores than there are ranks.
ENVIRONMENT = {
    **os.environ,
    "ASAN_OPTIONS": "detect_leaks=0",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}


class Ranks(ProgramTest):
    def launch(self, *groups):
        """Each group is a number of ranks and their words."""
        line = ["mpirun", "--oversubscribe"]
        for ranks, *words in groups:
            line += ["-n", str(ranks), MPI_PROGRAM, *words, "--device", DEVICE, ":"]
        how = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 300}
        return subprocess.run(line[:-1], cwd=self.folder, env=ENVIRONMENT, check=False, **how)

    def shared(self, ranks, *words):
        done = self.launch((ranks, *words, "--json"))
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_any_number_of_ranks_gives_the_same(self):
        cells = self.report("cells", QUARTIC, "--level", "7", "-o", "whole.csv")
        mesh = self.report("mesh", QUARTIC, "--level", "6", "-o", "whole.stl")
        triangles = Counter(read_stl(self.folder / "whole.stl")[1])
        for ranks in (1, 2, 3, 4):
            report = self.shared(ranks, "cells", QUARTIC, "--level", "7", "-o", "a.csv")
            self.assertEqual((report["digest"], report["ranks"]), (cells["digest"], ranks))
            self.assertTrue((self.folder / "a.csv").read_bytes() == (self.folder / "whole.csv").read_bytes())
            report = self.shared(ranks, "mesh", QUARTIC, "--level", "6", "-o", "a.stl")
            self.assertEqual((report["vertices"], report["topology"]), (mesh["vertices"], mesh["topology"]))
            self.assertTrue(Counter(read_stl(self.folder / "a.stl")[1]) == triangles)

    def test_an_adaptive_mesh_is_made_by_rank_0(self):
        self.succeed("mesh", "box(3,2,1)", "-o", "whole.stl")
        report = self.shared(3, "mesh", "box(3,2,1)", "-o", "a.stl")
        self.assertEqual((report["triangles"], report["tolerance_proven"], report["ranks"]), (12, True, 1))
        self.assertEqual((self.folder / "a.stl").read_bytes(), (self.folder / "whole.stl").read_bytes())
        done = self.launch((2, "mesh", "box(3,2,1)", "--tolerance", "1e-12"))
        self.assertEqual((done.returncode, done.stderr.count("must be at least")), (2, 1))

    def test_a_measure(self):
        words = ("measure", *SPHERE, "--level", "5", "--tolerance", "0.01")
        whole, shared = self.report(*words), self.shared(3, *words)
        self.assertEqual(shared["level"], whole["level"])
        for end in ("lo", "hi"):
            self.assertAlmostEqual(shared["volume"][end], whole["volume"][end], 10)

    def test_other_commands_run_once(self):
        self.assertEqual(
            self.shared(2, "bound", "x^2", "--box", "1:2")["hi"],
            self.report("bound", "x^2", "--box", "1:2")["hi"],
        )

    def test_a_mistake_is_told_once(self):
        done = self.launch((3, "mesh", "x+"))
        self.assertEqual((done.returncode, done.stderr.count("a value is missing")), (2, 1))

    def test_a_failed_rank_ends_the_job_and_leaves_no_file(self):
        words = ("mesh", QUARTIC, "--level", "8", "-o", "a.ply")
        for odd, cause in (
            (("--memory", "1K"), "memory"),
            (("--box", "-6:6"), "another model, box or options"),
        ):
            done = self.launch((2, *words), (1, *words, *odd))
            self.assertNotEqual(done.returncode, 0)
            self.assertRegex(done.stderr, f"zerosieve: rank 2: .*{cause}")
            self.assertEqual((done.stdout, self.listing()), ("", []))


if __name__ == "__main__":
    if not shutil.which("mpirun"):
        skip("there is no mpirun")
    main()
