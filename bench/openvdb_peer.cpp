/* OpenVDB's side of lattices.py, on one thread: reads an OBJ's lines, makes the level set of their tubes and
 * meshes it. Usage: openvdb_peer FILE RADIUS VOXEL HALF_WIDTH. It prints the counts, in which a quad is two
 * triangles. */
#include <openvdb/tools/LevelSetTubes.h>
#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/global_control.h>

#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv) {
    std::FILE *file = argc == 5 ? std::fopen(argv[1], "r") : nullptr;
    if (!file) return 2;
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    std::vector<openvdb::Vec3s> nodes, points;
    std::vector<openvdb::Vec2I> beams;
    char line[256];
    for (float x, y, z; std::fgets(line, sizeof line, file);) {
        unsigned a, b;
        if (std::sscanf(line, "v %f %f %f", &x, &y, &z) == 3) nodes.emplace_back(x, y, z);
        if (std::sscanf(line, "l %u %u", &a, &b) == 2) beams.emplace_back(a - 1, b - 1);
    }
    std::fclose(file);
    const auto grid = openvdb::tools::createLevelSetTubeComplex<openvdb::FloatGrid>(
        nodes, beams, std::strtof(argv[2], nullptr), std::strtof(argv[3], nullptr),
        std::strtof(argv[4], nullptr));
    std::vector<openvdb::Vec4I> quads;
    openvdb::tools::volumeToMesh(*grid, points, quads);
    std::printf("{\"vertices\": %zu, \"triangles\": %zu}\n", points.size(), 2 * quads.size());
    return 0;
}
