"""The list of devices, from the program and from Python."""

import json
import os

from package import zs
from program import CIRCLE, ProgramTest, main


class Devices(ProgramTest):
    def listed(self, **environment):
        done = self.run_program("devices", "--json", env={**os.environ, **environment})
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)["devices"]

    def test_python_and_the_program_agree(self):
        listed, text = self.listed(), self.run_program("devices").stdout
        own = json.loads(json.dumps([one._asdict() for one in zs.devices()]))
        self.assertEqual([{**one, "memory": 0} for one in listed], [{**one, "memory": 0} for one in own])
        self.assertEqual(list(dict.fromkeys(one["device"] for one in listed)), ["cpu", "cuda", "vulkan"])
        self.assertTrue(listed[0]["automatic"] and listed[0]["memory"] and "aa" in listed[0]["forms"])
        for one in listed:
            self.assertIn(one["refusal"] or one["name"], text)
            self.assertFalse(one["automatic"] and (one["software"] or one["refusal"]))

    def test_what_is_not_listed_is_refused(self):
        for one in zs.devices():
            job = ("cells", *CIRCLE, "--level", "0", "--device", one.device)
            if one.number is None:
                self.assertIn(one.refusal, self.run_program(*job).stderr)
            elif one.selected and not one.refusal:
                for word in {"native", "emulated", "ignore"} - set(one.roundings):
                    self.refuse(word, *job, "--rounding", word)
                for word in {"af1", "interval", "aa"} - set(one.forms):
                    self.refuse(word, *job, "--forms", word)

    def test_a_missing_driver_is_no_failure(self):
        nothing = str(self.folder / "no_driver.json")
        last = self.listed(VK_ICD_FILENAMES=nothing, VK_DRIVER_FILES=nothing)[-1]
        self.assertEqual((last["device"], last["number"], last["forms"]), ("vulkan", None, []))
        self.assertRegex(last["refusal"], "no driver|loader|built without")

    def test_the_probe_is_what_is_reported(self):
        for one in self.listed(ZEROSIEVE_VULKAN_PLAIN="1"):
            self.assertFalse(one["device"] == "vulkan" and (one["hardware_f64"] or one["fused_fma"]))

    def test_no_model(self):
        self.refuse("takes no MODEL", "devices", "x")


if __name__ == "__main__":
    main()
