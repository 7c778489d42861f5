"""zs.from_mesh makes a shape from a file, from arrays, or from an object that holds them."""

import pickle
import signal
from types import SimpleNamespace

from package import np, zs
from program import DEVICE, ProgramTest, main

CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]


class FromMesh(ProgramTest):
    def expect_tetrahedron(self, shape):
        values = shape([-3, 0.1, 1], [-4, 0.2, 1], [0.5, 0.2, 1])
        np.testing.assert_allclose(values, [5, -0.1, 2 / 3**0.5], rtol=1e-13)

    def test_arrays_of_any_layout(self):
        self.expect_tetrahedron(zs.from_mesh(CORNERS, FACES))
        self.expect_tetrahedron(
            zs.from_mesh(np.array(CORNERS, ">f4", order="F"), np.array(FACES, "i2")[:, ::-1])
        )
        self.expect_tetrahedron(zs.from_mesh(SimpleNamespace(vertices=CORNERS, faces=FACES)))

    def test_it_keeps_its_own_copy_and_pickles(self):
        corners = np.array(CORNERS, float)
        shape = zs.from_mesh(corners, FACES)
        corners *= 2
        self.expect_tetrahedron(shape)
        self.expect_tetrahedron(pickle.loads(pickle.dumps(shape)))

    def test_a_result_and_its_file_are_shapes_again(self):
        ball = zs.mesh(zs.sphere(1), level=5, device=DEVICE)
        ball.save(self.folder / "ball.stl")
        for source in (ball, self.folder / "ball.stl"):
            grown = zs.mesh(zs.from_mesh(source).offset(0.5), level=5, device=DEVICE)
            np.testing.assert_allclose(np.linalg.norm(grown.vertices, axis=1), 1.5, atol=0.005)
            self.assertTrue(grown.topology_proven)

    def test_ctrl_c_stops_the_loading(self):
        """The handler raises only within the library's callback, so not once the work has ended."""

        def ring(number, frame):
            if frame.f_code.co_name == "_listen":
                raise KeyboardInterrupt

        shifts = np.random.default_rng(1).uniform(0, 3, (20000, 1, 3))
        faces = np.add(FACES, 4 * np.arange(len(shifts))[:, None, None])
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, ring))
        self.addCleanup(signal.setitimer, signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
        with self.assertRaises(KeyboardInterrupt):
            zs.from_mesh((CORNERS + shifts).reshape(-1, 3), faces.reshape(-1, 3))
        signal.setitimer(signal.ITIMER_REAL, 0)
        self.expect_tetrahedron(zs.from_mesh(CORNERS, FACES))

    def test_refusals(self):
        for pattern, vertices, triangles in [
            ("triangle 1 of the mesh uses vertex -1", CORNERS, [[0, 1, 2], [0, 1, -1]]),
            ("uses vertex 4294967296", CORNERS, [[0, 1, 2**32]]),
            ("triangles are rows of three integers", CORNERS, np.array(FACES, float)),
            ("triangles are rows of three integers", CORNERS, [[0, 1, 2], [0, 1, 2, 3]]),
            ("vertices are rows of three real numbers", np.transpose(CORNERS), FACES),
            ("no triangles", CORNERS, []),
            ("no inside", CORNERS, FACES[:1]),
        ]:
            with self.assertRaisesRegex(zs.BadInputError, pattern):
                zs.from_mesh(vertices, triangles)
        self.assertRaises(TypeError, zs.from_mesh, CORNERS)
        self.assertRaisesRegex(zs.Error, "missing.stl", zs.from_mesh, self.folder / "missing.stl")


if __name__ == "__main__":
    main()
