"""A file is written whole or not at all, wherever it is sent."""

from __future__ import annotations

import os
import resource
import shutil
import stat
import struct
import subprocess
import zlib
from typing import Any

from program import CIRCLE, PROGRAM, SPHERE, ProgramTest, main

ONE_CELL = ("cells", "x-0.3", "--box", "0:1", "--level", "1")
ITS_CSV = "i\n0\n"
# This passes --max-cells at once, so any other complaint about it was made before the work.
DOOMED = ("cells", *CIRCLE, "--max-cells", "1")
NOBODY = 65534


def with_a_small_disk() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


class WholeFiles(ProgramTest):
    def as_ordinary_user(self) -> dict[str, Any]:
        """Permissions do not bind the superuser."""
        if os.geteuid() != 0:
            return {}
        try:
            os.chown(self.folder, NOBODY, NOBODY)
        except OSError:
            self.skipTest("there is no user but the superuser")
        return {"user": NOBODY, "executable": shutil.copy(PROGRAM, self.folder)}

    def test_outputs_are_checked_before_the_work(self) -> None:
        (self.folder / "folder.csv").mkdir()
        (self.folder / "loop.csv").symlink_to("loop.csv")
        (self.folder / "file").touch()
        before = self.listing()
        for name, pattern in (
            ("missing/out.csv", "missing/out.csv: no such directory"),
            ("folder.csv", "Is a directory"),
            ("file/out.csv", "Not a directory"),
            ("loop.csv", "symbolic links"),
            ("n" * 300 + ".csv", "too long"),
            ("d/" * 3000 + "out.csv", "too long"),
            ("", "no name"),
        ):
            with self.subTest(pattern):
                self.refuse(pattern, *DOOMED, "-o", name)
        self.refuse("no such directory", "mesh", *SPHERE, "--max-cells", "1", "-o", "missing/out.stl")
        self.assertEqual(self.listing(), before)

    def test_permissions_are_respected(self) -> None:
        how = self.as_ordinary_user()
        (self.folder / "locked").mkdir(mode=0o555)
        self.refuse("Permission denied", *DOOMED, "-o", "locked/out.csv", **how)
        kept = self.folder / "kept.csv"
        kept.write_text("old")
        kept.chmod(0o444)
        self.refuse("Permission denied", *ONE_CELL, "-o", "kept.csv", **how)
        self.assertEqual(kept.read_text(), "old")

    def test_modes(self) -> None:
        path = self.folder / "out.csv"
        self.succeed(*ONE_CELL, "-o", path.name, umask=0o027)
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o640)
        path.chmod(0o604)
        self.succeed(*ONE_CELL, "-o", path.name, umask=0o027)
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o604)

    def test_a_full_disk_leaves_things_as_they_were(self) -> None:
        for name, *words in (
            ("out.stl", "mesh", *SPHERE),
            ("out.vtk", "mesh", *SPHERE, "--level", "3"),
            ("out.vtk", "cells", *SPHERE, "--ascii"),
            ("out.csv", "cells", *SPHERE),
            ("out.png", "cells", *CIRCLE),
        ):
            with self.subTest(name):
                line = (*words, "--device", "cpu", "-o", name)
                self.expect_failure(1, f"writing {name} failed", *line, preexec_fn=with_a_small_disk)
                self.assertEqual(self.listing(), [])
                (self.folder / name).write_text("old")
                self.expect_failure(1, f"writing {name} failed", *line, preexec_fn=with_a_small_disk)
                self.assertEqual((self.listing(), (self.folder / name).read_text()), ([name], "old"))
                (self.folder / name).unlink()

    def test_links_are_followed(self) -> None:
        (self.folder / "inner").mkdir()
        (self.folder / "out.csv").symlink_to("inner/next")
        (self.folder / "inner/next").symlink_to("real")
        for _ in ("the target is missing", "the target exists"):
            self.succeed(*ONE_CELL, "-o", "out.csv")
            self.assertEqual((self.folder / "inner/real").read_text(), ITS_CSV)
            self.assertTrue(
                (self.folder / "out.csv").is_symlink() and (self.folder / "inner/next").is_symlink()
            )
            (self.folder / "inner/real").write_text("old")

    def test_the_longest_name(self) -> None:
        name = "n" * (os.pathconf(self.folder, "PC_NAME_MAX") - 4) + ".csv"
        self.succeed(*ONE_CELL, "-o", name)
        self.assertEqual((self.listing(), (self.folder / name).read_text()), ([name], ITS_CSV))

    def test_a_pipe_is_written_and_not_replaced(self) -> None:
        pipe = self.folder / "pipe.csv"
        os.mkfifo(pipe)
        with subprocess.Popen([PROGRAM, *ONE_CELL, "-o", str(pipe)], stdout=subprocess.DEVNULL) as job:
            self.assertEqual(pipe.read_text(), ITS_CSV)
        self.assertEqual(job.returncode, 0)
        self.assertTrue(pipe.is_fifo())

    def test_a_pipe_takes_3mf_that_can_be_read_from_front_to_back(self) -> None:
        words = ("mesh", "sphere(1)", "--box", "-2:2", "--level", "6", "--device", "cpu", "-o")
        pipe = self.folder / "pipe.3mf"
        os.mkfifo(pipe)
        with subprocess.Popen([PROGRAM, *words, str(pipe)], stdout=subprocess.DEVNULL) as job:
            rest = pipe.read_bytes()
        self.assertEqual(job.returncode, 0)
        self.succeed(*words, "file.3mf", env={**os.environ, "TZ": "XYZ-13"})
        self.assertEqual(rest, (self.folder / "file.3mf").read_bytes())

        # Each part is a local header, deflated data and a data descriptor. See PKWARE's APPNOTE.TXT, 4.3.
        for _ in range(3):
            signature, flags, time, date, name, extra = struct.unpack_from("<4s2xH2xHH12xHH", rest)
            self.assertEqual((signature, flags & 8, time, date), (b"PK\3\4", 8, 0, 0x21))
            packed, inflater = rest[30 + name + extra :], zlib.decompressobj(-zlib.MAX_WBITS)
            part = inflater.decompress(packed)
            rest = inflater.unused_data
            descriptor = (b"PK\7\10", zlib.crc32(part), len(packed) - len(rest), len(part))
            self.assertEqual(struct.unpack_from("<4s3I", rest), descriptor)
            rest = rest[16:]
        self.assertEqual(rest[:4], b"PK\1\2")


if __name__ == "__main__":
    main()
