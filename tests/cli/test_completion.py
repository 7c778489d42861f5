"""The man page and the scripts for shells, each read by the program that it is for."""

import re
import shutil
import unittest

from manual import shell
from program import PROGRAM, ProgramTest, main

# zsh completes only at a terminal, so one is made, and the line is read back once TAB has acted.
ZSH = """\
zmodload zsh/zpty
zpty user zsh -f
zpty -w user 'autoload -U compinit; compinit -u -D; SETUP'
zpty -w user 'show() { print -r "<$BUFFER>" > result; print DO""NE }; zle -N show; bindkey "^T" show'
zpty -w user 'print RE""ADY'
zpty -r user seen '*READY*'
zpty -wn user $'LINE\\t\\C-t'
zpty -r user seen '*DONE*'
zpty -d user
cat result
"""


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"needs {program}")


class Descriptions(ProgramTest):
    def printed(self, *words):
        done = self.run_program(*words)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def options(self):
        """Of each command, by its help."""
        commands = re.findall(
            r"^  (\w+) ", self.printed("--help").partition("commands:")[2].split("\n\n")[0], re.M
        )
        self.assertIn("mesh", commands)
        lists = {c: self.printed(c, "--help").partition("\noptions:")[2].split("\n\n")[0] for c in commands}
        return {c: set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.M)) for c, text in lists.items()}

    def bash(self, *words):
        script = (
            f'eval "$({PROGRAM} --completion bash)"; COMP_WORDS=(zerosieve {" ".join(map(repr, words))})\n'
        )
        return set(
            shell(
                script + f'COMP_CWORD={len(words)}; _zerosieve || :; echo "${{COMPREPLY[@]}}"', self.folder
            ).split()
        )

    def test_bash(self):
        for command, options in self.options().items():
            self.assertIn(command, self.bash(command[:2]))
            self.assertEqual(self.bash(command, "--") - {"--color"}, options)
        self.assertEqual(self.bash("mesh", "x", "--device", "c"), {"cpu", "cuda"})
        self.assertEqual(self.bash("render", "--mode", "=", "s"), {"shaded", "steps"})
        self.assertEqual(self.bash("plot", "--mode", "s"), {"signs"})
        self.assertEqual(self.bash("mesh", "-o", "par"), set())  # which leaves it to files

    @needs("zsh")
    def test_zsh(self):
        (self.folder / "_zerosieve").write_text(self.printed("--completion", "zsh"))
        (self.folder / "part.zs").touch()
        setups = ("source ./_zerosieve", "fpath+=$PWD; compinit -u -D")
        lines = {"mes": "mesh", "mesh --simp": "mesh --simplify=", "cells --device cu": "cells --device cuda"}
        for setup, (line, whole) in zip(2 * setups, {**lines, "mesh pa": "mesh part.zs"}.items()):
            (self.folder / "script").write_text(
                ZSH.replace("SETUP", setup).replace("LINE", f"zerosieve {line}")
            )
            self.assertRegex(shell("timeout 60 zsh -f script", self.folder), f"<zerosieve {whole} ?>")

    @needs("fish")
    def test_fish(self):
        (self.folder / "script").write_text(self.printed("--completion", "fish"))
        for line, word in {"mes": "mesh", "mesh --simp": "--simplify", "mesh --forms i": "interval"}.items():
            offered = shell(
                f"fish -c 'source script; complete -C \"zerosieve {line}\"'", self.folder, HOME=self.folder
            )
            self.assertEqual(offered.split()[0], word)

    @needs("groff")
    def test_man_page(self):
        (self.folder / "page.1").write_text(self.printed("--man"))
        self.assertEqual(shell("groff -man -ww -z -Tutf8 page.1", self.folder), "")
        page = shell("groff -man -Tutf8 -P-cbou page.1", self.folder)
        for command, options in self.options().items():
            for word in (f"zerosieve {command} ", *options):
                self.assertIn(word, page)
        self.assertIn('"y^2 = x^3-x"', page)

    def test_unknown_shell(self):
        self.refuse("bash, zsh or fish", "--completion", "csh")
        self.refuse("bash, zsh or fish", "--completion")


if __name__ == "__main__":
    main()
