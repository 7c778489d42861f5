// One C++ template, run on numbers and traced for a mesh.
#include <cmath>
#include <cstdio>
#include <zerosieve/zerosieve.hpp>

template <class Real> Real torus(Real x, Real y, Real z) {
    using std::hypot;
    return hypot(hypot(x, y) - 1, z) - 0.25;
}

int main() {
    std::printf("f(1, 0, 0) = %g\n", torus(1.0, 0.0, 0.0));
    zs_options options = zs_default_options();
    options.box = "-1.5:1.5";
    const auto ring = [](zs::expr x, zs::expr y, zs::expr z) {
        return torus(x, y, z) | zs::translate(zs::sphere(0.4), 1, 0, 0);
    };

    zs_model *model = nullptr;
    zs_engine *engine = nullptr;
    zs_mesh *mesh = nullptr;
    const bool failed = zs::trace(&model, ring) || zs_engine_create(&engine, model, &options) ||
                        zs_mesh_create(&mesh, engine, nullptr) || zs_mesh_write(mesh, "ring.stl", nullptr);
    std::puts(failed ? zs_error_message() : "wrote ring.stl");

    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return failed;
}
