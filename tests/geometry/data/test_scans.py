"""Scans: NIfTI and .npy files, the box that is found for them, and their meshes on voxels."""

from __future__ import annotations

import gzip
import importlib.util
import io
import itertools
import math
import struct
import unittest

from package import np, zs
from program import ProgramTest, main

RAMP = np.arange(60).reshape(3, 4, 5)
COS, SIN = math.cos(0.4), math.sin(0.4)
OBLIQUE = np.array([[0.5 * COS, -SIN, 0, 7], [0.5 * SIN, COS, 0, -3], [0, 0, -2, 5], [0, 0, 0, 1]])
CODES = {
    "u1": 2,
    "i2": 4,
    "i4": 8,
    "f4": 16,
    "f8": 64,
    "i1": 256,
    "u2": 512,
    "u4": 768,
    "i8": 1024,
    "u8": 1280,
}
# The offset and the type of each member, in NIfTI-1 and in NIfTI-2.
MEMBERS = {
    "magic": (344, "4s", 4, "8s"),
    "datatype": (70, "h", 12, "h"),
    "dim": (40, "8h", 16, "8q"),
    "pixdim": (76, "4f", 104, "4d"),
    "offset": (108, "f", 168, "q"),
    "scale": (112, "2f", 176, "2d"),
    "units": (123, "B", 500, "i"),
    "codes": (252, "2h", 344, "2i"),
    "qform": (256, "6f", 352, "6d"),
    "sform": (280, "12f", 400, "12d"),
}


def nifti(array, version=1, order="<", extension=b"", **members):
    size = 348 if version == 1 else 540
    header = bytearray(struct.pack(f"{order}i", size) + bytes(size))
    defaults = {
        "magic": b"n+1" if version == 1 else b"n+2\0\r\n\x1a\n",
        "datatype": CODES[array.dtype.str[1:]],
        "dim": (array.ndim, *array.shape, *[1] * (7 - array.ndim)),
        "offset": size + 4 + len(extension),
    }
    for name, value in {**defaults, **members}.items():
        offset, kind = MEMBERS[name][2 * version - 2 : 2 * version]
        struct.pack_into(order + kind, header, offset, *(value if isinstance(value, tuple) else [value]))
    return bytes(header) + extension + array.astype(array.dtype.newbyteorder(order)).tobytes("F")


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


class Scans(ProgramTest):
    def save(self, name, contents):
        (self.folder / name).write_bytes(contents)
        return self.folder / name

    def expect_samples(self, field, array, affine=None):
        indices = np.indices((*array.shape, 1, 1)[:3]).reshape(3, -1)
        points = indices if affine is None else affine[:3, :3] @ indices + affine[:3, 3:]
        values = zs.Model(field())(*points)
        np.testing.assert_allclose(values, array.ravel(), atol=0 if affine is None else 1e-3)

    def test_npy_and_arrays(self):
        for kind, order, layout in itertools.product([*CODES, "f2", "b1"], "<>", "CF"):
            array = np.array(RAMP % 7 - 3 * (kind[0] in "if"), order + kind, order=layout)
            with self.subTest(kind=order + kind, layout=layout):
                self.expect_samples(zs.Field.load(self.save("a.npy", npy(array))), array)
                self.expect_samples(
                    zs.Field(array[::-1, ::2].swapaxes(0, 2)), array[::-1, ::2].swapaxes(0, 2)
                )
        for late in (-1, 40000, 0.5, 0.1):  # One sample decides the type that holds them all.
            array = np.where(RAMP == 37, late, RAMP)
            self.expect_samples(zs.Field(array), array)
        halves = np.arange(65536, dtype=np.uint16).view(np.float16).reshape(256, 256)
        self.expect_samples(zs.Field(halves), np.where(np.isinf(halves), np.nan, halves))
        for array, version in ((RAMP[0], (2, 0)), (RAMP[0, 0], (3, 0)), (RAMP[:, :1], None)):
            self.expect_samples(zs.Field.load(self.save("a.npy", npy(array, version))), array)
        self.expect_samples(zs.Field(np.broadcast_to(4, (3, 3, 3))), np.full((3, 3, 3), 4))
        self.expect_samples(zs.Field(RAMP, affine=OBLIQUE), RAMP, OBLIQUE)
        self.assertRaisesRegex(zs.BadInputError, "not both", zs.Field, RAMP, 1, affine=OBLIQUE)
        self.assertRaisesRegex(zs.BadInputError, "one plane", zs.Field, RAMP, affine=OBLIQUE[:, [0, 0, 2, 3]])

    def test_npy_as_people_save_it(self):
        for array in (
            RAMP[None],
            RAMP[..., None],
            RAMP[None, None],
            np.asfortranarray(RAMP[None, ..., None]),
        ):
            self.expect_samples(zs.Field.load(self.save("a.npy", npy(array))), RAMP)
        self.expect_samples(zs.Field.load(self.save("a.npy.gz", gzip.compress(npy(RAMP)))), RAMP)
        mask = (RAMP % 2 * 255).astype("u1").view(bool)
        self.expect_samples(zs.Field.load(self.save("a.npy", npy(mask))), RAMP % 2)
        self.expect_samples(zs.Field(mask), RAMP % 2)
        header = b'{"shape":(3L,4L,5L,),"fortran_order":False,"descr":"<i2"}\n'  # as other writers have it
        contents = b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + RAMP.astype("<i2").tobytes()
        self.expect_samples(zs.Field.load(self.save("a.npy", contents)), RAMP)

    def test_nifti(self):
        sform = {"codes": (1, 2), "sform": tuple(OBLIQUE[:3].flat)}
        qform = {"codes": (1, 0), "qform": (0, 0, math.sin(0.2), 7, -3, 5), "pixdim": (-1, 0.5, 1, 2)}
        metres = np.diag([1000, 1000, 1000, 1])
        cases = [
            ({}, RAMP, None),
            ({"offset": 0, "scale": (math.nan, math.nan)}, RAMP, None),
            ({"pixdim": (0, 2, 3, 4), "units": 3 + 8}, RAMP, np.diag([0.002, 0.003, 0.004, 1])),
            ({"scale": (-0.25, 100), "extension": bytes(48)}, 100 - RAMP / 4, None),
            (sform, RAMP, OBLIQUE),
            ({**qform, "units": 1}, RAMP, metres @ OBLIQUE),
            ({"codes": (1, 0), "qform": (0, 1, 0, 0, 0, 0)}, RAMP, np.diag([-1, 1, -1, 1])),
        ]
        for (members, values, affine), version, order in itertools.product(cases, (1, 2), "<>"):
            with self.subTest(members, version=version, order=order):
                contents = nifti(RAMP.astype("i2"), version, order, **members)
                self.expect_samples(zs.Field.load(self.save("a.nii", contents)), values, affine)
        for kind in CODES:
            self.expect_samples(
                zs.Field.load(self.save("a.nii.gz", gzip.compress(nifti(RAMP.astype(kind))))), RAMP
            )
        series = self.save("series", nifti(np.stack([RAMP, 2 * RAMP], 3)))
        self.expect_samples(zs.Field.load(series, "1"), 2 * RAMP)
        self.assertRaisesRegex(zs.BadInputError, '2 volumes.*"0" to "1"', zs.Field.load, series)
        self.assertEqual(zs.Model(zs.Field.load(self.save("a.nii", nifti(RAMP[0], **sform)))()).dimension, 2)

    @unittest.skipUnless(importlib.util.find_spec("nibabel"), "it needs nibabel")
    def test_files_of_nibabel(self):
        import nibabel

        random = np.random.default_rng(1)
        kinds = nibabel.Nifti1Image, nibabel.Nifti2Image
        for kind, order, form, name in itertools.product(kinds, "<>", "sq", ("a.nii", "a.nii.gz")):
            affine = np.eye(4)
            affine[:3] = np.c_[np.linalg.qr(random.normal(size=(3, 3)))[0] * (0.5, -1, 2), (9, -8, 7)]
            image = kind(RAMP * 0.1 - 9, None, kind.header_class(endianness=order))
            image.set_data_dtype(np.int16)
            (image.set_sform if form == "s" else image.set_qform)(affine, 1)
            image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"a comment"))
            nibabel.save(image, self.folder / name)
            theirs = nibabel.load(self.folder / name, mmap=False)
            self.expect_samples(zs.Field.load(self.folder / name), theirs.get_fdata(), theirs.affine)

    def test_bad_files(self):
        shorts = RAMP.astype("i2")
        packed = gzip.compress(nifti(shorts))
        huge = nifti(shorts, dim=(3, 4000, 4000, 4000, 1, 1, 1, 1))
        for pattern, name, contents in (
            ("not a NIfTI image", "a.nii", b"some text"),
            ("byte 344, .* another file", "a.nii", nifti(shorts, magic=b"ni1")),
            ("byte 70, its datatype is 128", "a.nii", nifti(shorts, datatype=128)),
            ("byte 44, an axis has -4", "a.nii", nifti(shorts, dim=(3, 3, -4, 5, 1, 1, 1, 1))),
            ("byte 108, .* start at byte nan", "a.nii", nifti(shorts, offset=math.nan)),
            ("byte 112, .* not finite", "a.nii", nifti(shorts, scale=(2, math.inf))),
            ("sform at byte 280, .* no length", "a.nii", nifti(shorts, codes=(0, 1))),
            ("limit is 1048576", "a.nii", nifti(shorts, 2, dim=(1, 2**40, 1, 1, 1, 1, 1, 1))),
            ("too short for the 4000 x 4000 x 4000", "a.nii.gz", gzip.compress(huge)),
            ("compressed data is damaged", "a.nii.gz", packed[:-8] + bytes(4) + packed[-4:]),
            ("not a .npy file", "a.npy", b"1, 2, 3, 4, 5"),
            ("a zip archive", "a.npz", b"PK\3\4 and so on"),
            ("byte 6, its format is 1.1", "a.npy", npy(RAMP).replace(b"Y\1\0", b"Y\1\1")),
            ("a comma should follow", "a.npy", npy(RAMP).replace(b"4, 5", b"4  5")),
            ("should end with }", "a.npy", npy(RAMP).replace(b"} ", b"}}")),
            ("byte 2., its type is not", "a.npy", npy(RAMP.astype(complex))),
            ("its type is not", "a.npy", npy(np.zeros(3, [("a", "f4")]))),
            ("more than 3 axes", "a.npy", npy(np.stack([RAMP, RAMP]))),
            ("no samples along y", "a.npy", npy(RAMP[:, :0])),
            ("one number", "a.npy", npy(np.array(1))),
        ):
            with self.subTest(pattern):
                self.assertRaisesRegex(
                    zs.Error, f"{name}': .*{pattern}", zs.Field.load, self.save(name, contents)
                )
        for name, whole in (("a.nii", nifti(shorts)), ("a.nii.gz", packed), ("a.npy", npy(shorts))):
            for length in range(len(whole)):
                self.assertRaises(zs.BadInputError, zs.Field.load, self.save(name, whole[:length]))
        self.save("a.nii.gz", packed)
        self.refuse(r"write .field\('a.nii.gz'\) >", "mesh", "a.nii.gz")

    def save_rod(self):
        """A square rod of 2 x 2 x 8 above 0.5, less its bevels, which leaves the grid at both ends."""
        rod = np.zeros((6, 6, 5), np.uint8)
        rod[2:4, 2:4] = 1
        self.save("rod.nii", nifti(rod, pixdim=(1, 1, 1, 2)))
        return rod, 3.5 * 8

    def test_which_models_are_meshed_on_voxels(self):
        _, volume = self.save_rod()
        f = 'field("rod.nii")'
        for formula, right in (
            (f"{f} > 0.5", volume),
            (f"1 - 2 {f} <= 0", volume),
            (f"not {f} > 0.5", 200 - volume),
            (f'{f} > 0.5 and field_box("rod.nii")', volume),
            (f"scale(rotate_x(translate({f} > 0.5, 1, 2, 3), pi / 2), 2)", 8 * volume),
            (f"{f} >= 0", 200),
            (f"{f} > 1", 0),
        ):
            report = self.report("mesh", formula)
            self.assertEqual((report["voxels"]["counts"], report["topology"]), ([5, 5, 4], "proven"), formula)
            self.assertAlmostEqual(report["volume"], right, 3, formula)
        self.assertIn("own 5 x 5 x 4 voxels of 1 x 1 x 2", self.succeed("mesh", f"{f} > 0.5").stdout)
        for more in (("--tolerance", "0.2"), ("--level", "3")):
            self.assertNotIn("voxels", self.report("mesh", f"{f} > 0.5", *more))
        cut = self.report("mesh", f"{f} > 0.5", "--box", "0:5,0:5,0:2.5")
        self.assertEqual((round(cut["volume"], 2), cut["root"][0] / 2 ** cut["level"]), (8.75, 1))
        contour = self.report("contour", 'field("rod.nii", x, y, 4) > 0.5')
        self.assertEqual((contour["pixels"]["counts"], contour["area"]), ([5, 5], 3.5))

    def test_all_commands_mean_the_same_solid(self):
        rod, _ = self.save_rod()
        field, oblique = zs.Field(rod, spacing=(1, 1, 2)), zs.Field(rod, affine=OBLIQUE)
        speck = zs.Field(rod * (np.arange(5) % 4 > 0))
        wide, tall = [(-4, 12), (-4, 12), (0, 8)], (-4, 12)
        for number, (solid, box, on_voxels) in enumerate(
            [
                (field() > 0.5, None, True),
                (field() > 0.5, wide, True),
                (field() > 0.5, tall, False),
                ((field() > 0.5) & field.box, tall, True),
                ((field() > 0.5).rotate_x(0.1), None, False),
                (field() < 0.5, wide, False),
                (speck() > 0.5, tall, True),
                (oblique() > 0.5, None, True),
                (oblique() > 0.5, tall, True),
                (0.5 - oblique(), tall, False),
            ]
        ):
            with self.subTest(number):
                mesh, volume = zs.mesh(solid, box=box), zs.measure(solid, box=box, level=6).volume
                self.assertEqual(bool(mesh.voxels), on_voxels)
                self.assertAlmostEqual(mesh.volume / (volume.lo + volume.hi), 0.47, delta=0.05)
        self.assertAlmostEqual((oblique() > 0.5)(*(OBLIQUE @ [2, 2, -9, 1])[:3]), -0.5)
        image = zs.Field(rod[2])() > 0.5
        self.assertAlmostEqual(zs.contour(image, box=[(-4, 12), (0, 4)]).area, 2 * 4, 2)
        self.assertAlmostEqual(zs.contour(image, box=tall).area, 2 * 16, 1)

    def test_rows_of_more_than_64_words(self):
        samples = np.zeros((4, 4, 5000), np.uint8)
        samples[1:3, 1:3, [0, 63, 64, 4031, 4032, 4095, 4096, 4500, 4999]] = 1
        meshes = [zs.mesh(zs.Field(one)() > 0.5) for one in (samples, np.asfortranarray(samples))]
        self.assertEqual(len(meshes[0].triangles), len(meshes[1].triangles))
        self.assertAlmostEqual(meshes[0].volume, meshes[1].volume)

    def test_bands(self):
        ramp = np.indices((9, 3, 3))[0] * 10.0
        for kind in ("u1", "i2", "f4", "f8"):
            field = zs.Field(ramp.astype(kind))
            f = field()
            for band, volume in (
                ((f > 12) & (f < 57), 18),
                ((f >= 12) & field.box & (f <= 57) & (f > 3), 18),
                (abs(f - 34.5) < 22.5, 18),
                ((f > 12) - (f > 57), 18),
                ((f > 55) & (f < 1e6), 10),
                ((f > -1e6) & (f < 55), 22),
                ((f > 90) & (f < 99), 0),
            ):
                mesh = zs.mesh(band, box=[(0, 8), (0, 2), (0, 2)])
                self.assertEqual((bool(mesh.voxels), mesh.topology_proven), (True, True))
                self.assertAlmostEqual(mesh.volume, volume, 4)
        mesh = zs.mesh((f > 12) & (f < 57), open=True)
        np.testing.assert_allclose(mesh.normals[:, 0], np.sign(mesh.vertices[:, 0] - 3))
        with self.assertWarnsRegex(zs.ResultWarning, r"4 cells .* within \(1, 2\), \(0, 2\), \(0, 2\)"):
            film = zs.mesh((f > 12) & (f < 17))
        self.assertEqual((len(film.triangles), film.unresolved_cells), (0, 4))
        ramp[4, 1, 1] = np.nan
        f = zs.Field(ramp)()
        self.assertTrue(zs.mesh((f > 12) - (f > 57)).voxels)
        self.assertFalse(zs.mesh(zs.sphere(99) - (f > 57), box=(0, 2)).voxels)

    def test_a_level_is_compared_exactly(self):
        self.save("a.npy", npy(np.full((2, 2, 2), 0.1)))  # That double is more than a tenth.
        self.save("b.nii", nifti(np.full((2, 2, 2), 3, "i2"), scale=(0.5, -1)))
        for condition, volume in (
            ('field("a.npy") > 0.1', 1),
            ('field("a.npy") <= 0.1', 0),
            ('field("b.nii") >= 0.5', 1),
            ('field("b.nii") > 0.5', 0),
            ('field("b.nii") / 5 <= 0.1', 1),
        ):
            report = self.report("mesh", condition)
            self.assertEqual(("voxels" in report, report["volume"]), (True, volume), condition)

    def test_the_grid_bounds_the_fields_share_of_a_box(self):
        rod, _ = self.save_rod()
        field = zs.Field(rod, spacing=(1, 1, 2))
        solid, far = field() > 0.5, zs.sphere(1).translate(40, 0, 4)
        for model, (lo, hi) in (
            (solid, ((1.5, 1.5, 0), (3.5, 3.5, 8))),
            (solid & (zs.z < 6), ((1.5, 1.5, 0), (3.5, 3.5, 6))),
            (solid | far, ((1.5, -1, 0), (41, 3.5, 8))),
            ((field() < 0.5) | far, ((0, -1, 0), (41, 5, 8))),
            ((field() > -1) | far, ((0, -1, 0), (41, 5, 8))),
            (solid & zs.sphere(20), ((1.5, 1.5, 0), (3.5, 3.5, 8))),
            (zs.sphere(20) - solid, ((-20, -20, -20), (20, 20, 20))),
        ):
            box = np.array(zs.find_box(model)).T
            self.assertTrue((box[0] <= lo).all() and (box[1] >= hi).all(), box)
            np.testing.assert_allclose(box, (lo, hi), atol=0.9)
        self.assertRaises(zs.LimitError, zs.find_box, solid | (zs.x > 50))
        self.assertEqual(zs.find_box(solid)[2], (0, 8))


if __name__ == "__main__":
    main()
