/* What the command line cannot reach of zerosieve/files.h: the caller's environment, options, misuse, a kill.
 * An argument names a locale to write under. */
#include <dirent.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "meshing/uniform/mesher.h"
#include "meshing/write/write.h"
#include "tests/support/check.h"
#include "zerosieve/zerosieve.h"

static zs_engine *engine_of(const char *formula) {
    zs_options options = zs_default_options();
    options.box = "-1.1:1.3";
    options.level = 4;
    options.device = ZS_DEVICE_CPU;
    zs_model *model;
    zs_engine *engine;
    MUST(zs_model_parse(&model, formula, strlen(formula), NULL));
    MUST(zs_engine_create(&engine, model, &options));
    zs_model_destroy(model);
    return engine;
}

/* Hashes the file, and removes it. */
static uint64_t take_hash(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!CHECK(file, "%s is missing", path)) return 0;
    uint64_t hash = 0;
    for (int byte; (byte = getc(file)) != EOF;) {
        hash ^= (uint64_t)byte;
        hash = random_bits(&hash);
    }
    (void)fclose(file);
    (void)unlink(path);
    return hash;
}

static int files_here(void) {
    DIR *directory = opendir(".");
    if (!directory) return -1;
    int count = 0;
    while (readdir(directory)) count++;
    (void)closedir(directory);
    return count - 2;
}

static uint64_t hash_every_format(zs_engine *engine, zs_mesh *mesh) {
    static const char *const meshes[] = {"mesh.3mf", "mesh.obj", "mesh.ply", "mesh.stl", "mesh.vtk"};
    zs_write_options options = zs_default_write_options();
    uint64_t sum = 0;
    for (int ascii = 0; ascii < 2; ascii++) {
        options.ascii = ascii;
        for (size_t i = 0; i < sizeof meshes / sizeof *meshes; i++) {
            MUST(zs_mesh_write(mesh, meshes[i], &options));
            sum += take_hash(meshes[i]);
        }
        MUST(zs_cells_write(engine, "cells.vtk", &options));
        MUST(zs_cells_write(engine, "cells.png", &options));
        sum += take_hash("cells.vtk") + take_hash("cells.png");
    }
    return sum;
}

static void test_environment(zs_engine *engine, zs_mesh *mesh, const char *locale) {
    const uint64_t expected = hash_every_format(engine, mesh);
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    (void)setlocale(LC_ALL, locale);
    const char point = *localeconv()->decimal_point;
    for (int i = 0; i < 4; i++) {
        (void)fesetround(modes[i]);
        CHECK(hash_every_format(engine, mesh) == expected, "rounding mode %d, locale %s", i, locale);
        CHECK(fegetround() == modes[i] && *localeconv()->decimal_point == point, "the environment changed");
    }
}

static void test_pictures(zs_engine *engine) {
    uint64_t before, after;
    zs_write_options options = zs_default_write_options();
    options.image_size = 200;
    MUST(zs_engine_descend(engine, 9));
    MUST(zs_engine_digest(engine, &before));
    MUST(zs_cells_write(engine, "small.png", &options));
    MUST(zs_engine_digest(engine, &after));
    CHECK(zs_engine_get_info(engine)->level == 9 && before == after, "the picture left another list");

    unsigned char start[24] = {0};
    const int fd = open("small.png", O_RDONLY);
    CHECK(read(fd, start, sizeof start) == sizeof start && start[19] == 200 && start[23] == 200, "%d by %d",
          start[19], start[23]);
    (void)close(fd);
    (void)unlink("small.png");
}

static void test_misuse(zs_engine *engine, zs_mesh *mesh) {
    zs_write_options huge = zs_default_write_options(), unset = {0};
    huge.image_size = 1 << 20;
    CHECK(zs_cells_write(engine, "a.png", &huge) == ZS_BAD_INPUT, "a huge picture");
    CHECK(zs_mesh_write(mesh, "a.stl", &unset) == ZS_BAD_INPUT, "options with no size");
    zs_write_options furlongs = zs_default_write_options();
    memset(&furlongs.units, 1, sizeof furlongs.units);
    CHECK(zs_mesh_write(mesh, "a.3mf", &furlongs) == ZS_BAD_INPUT, "unknown units");
    CHECK(zs_mesh_write(mesh, NULL, NULL) == ZS_BAD_INPUT, "no path");
    CHECK(zs_mesh_write(NULL, "a.stl", NULL) == ZS_BAD_INPUT, "no mesh");
    CHECK(zs_cells_write(NULL, "a.csv", NULL) == ZS_BAD_INPUT, "no engine");
    CHECK(zs_cells_check_output("a.csv", 4, NULL) == ZS_BAD_INPUT, "four dimensions");
    zs_engine_reset(engine);
    CHECK(zs_cells_write(engine, "a.csv", NULL) == ZS_BAD_INPUT, "no level");
    MUST(zs_mesh_check_output("a.stl", NULL));
    CHECK(files_here() == 0, "%d files are left", files_here());
}

static void check_holds(zs_mesh *mesh, const char *path, bool ascii, const void *bytes, size_t size) {
    zs_write_options options = zs_default_write_options();
    options.ascii = ascii;
    MUST(zs_mesh_write(mesh, path, &options));
    char contents[1024];
    const int fd = open(path, O_RDONLY);
    const ssize_t length = read(fd, contents, sizeof contents);
    CHECK(length > 0 && memmem(contents, (size_t)length, bytes, size), "%s, ascii %d", path, ascii);
    (void)close(fd);
    (void)unlink(path);
}

static void test_normals(zs_mesh *mesh) {
    static const float vertices[] = {0.1f, 0, 0, 0, 2, 0, 0, 0, 3},
                       normals[] = {1, 0, 0, 0, 0.6f, -0.8f, 0, 0, 1};
    static const char obj[] = "v 0 0 3\nvn 1 0 0\nvn 0 0.6 -0.8\nvn 0 0 1\nf 1//1 2//2 3//3\n",
                      ply[] = "end_header\n0.1 0 0 1 0 0\n0 2 0 0 0.6 -0.8\n0 0 3 0 0 1\n3 0 1 2\n",
                      vtk[] = "POINT_DATA 3\nNORMALS normals float\n1 0 0\n0 0.6 -0.8\n0 0 1\n",
                      binary_vtk[] = "NORMALS normals float\n\x3f\x80\0\0\0";
    static const float binary_ply[] = {0, 2, 0, 0, 0.6f, -0.8f};
    MUST(zs_mesh_replace(mesh, vertices, normals, 3, (const uint32_t[]){0, 1, 2}, 1));
    check_holds(mesh, "a.obj", false, obj, sizeof obj - 1);
    check_holds(mesh, "a.ply", true, ply, sizeof ply - 1);
    check_holds(mesh, "a.ply", false, binary_ply, sizeof binary_ply);
    check_holds(mesh, "a.vtk", true, vtk, sizeof vtk - 1);
    check_holds(mesh, "a.vtk", false, binary_vtk, sizeof binary_vtk);
}

/* The writers refuse before they read an array. */
static void test_limits(void) {
    static const struct {
        zs_mesh_writer *write;
        uint64_t vertices, triangles;
    } cases[] = {{zs_mesh_write_3mf, 25000000, 50000000},
                 {zs_mesh_write_ply, 1u << 31, 0},
                 {zs_mesh_write_stl, 4, (uint64_t)1 << 32},
                 {zs_mesh_write_vtk, 1u << 31, 0},
                 {zs_mesh_write_vtk, 4, 1u << 29}};
    const zs_write_options options = zs_default_write_options();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const zs_mesh_view mesh = {.info = {.vertices = cases[i].vertices, .triangles = cases[i].triangles}};
        zs_output *file;
        MUST(zs_output_open(&file, "huge", NULL));
        CHECK(zs_output_finish(file, cases[i].write(&mesh, file, &options)) == ZS_LIMIT && files_here() == 0,
              "case %zu", i);
    }
}

static void test_kill(void) {
    const int probe = open(".", O_TMPFILE | O_WRONLY, 0600);
    const bool nameless = probe >= 0;
    if (nameless) (void)close(probe);
    const pid_t child = fork();
    if (child == 0) {
        zs_output *file;
        if (zs_output_open(&file, "killed.csv", NULL) != ZS_OK) _exit(1);
        for (uint64_t i = 0; i < 200000; i++) zs_output_row(file, &i, 1, ',');
        (void)raise(SIGKILL);
    }
    int status = 0;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status), "status %d", status);
    CHECK(access("killed.csv", F_OK) != 0 && files_here() == !nameless, "%d files are left", files_here());
}

int main(int argc, char **argv) {
    const char *locale = argc > 1 ? argv[1] : "C";
    if (!setlocale(LC_ALL, locale)) return TEST_SKIPPED;
    (void)setlocale(LC_ALL, "C");
    char folder[] = "write-XXXXXX";
    if (!CHECK(mkdtemp(folder) && chdir(folder) == 0, "no folder to work in")) return test_result();

    zs_engine *plane = engine_of("x^2+y^2-1"), *space = engine_of("x^2+y^2+z^2-1");
    zs_mesh *mesh;
    MUST(zs_engine_descend(plane, ZS_TARGET_LEVEL));
    MUST(zs_mesh_create(&mesh, space, NULL));
    test_environment(plane, mesh, locale);
    test_pictures(plane);
    test_misuse(plane, mesh);
    test_normals(mesh);
    zs_mesh_destroy(mesh);
    zs_engine_destroy(space);
    zs_engine_destroy(plane);
    test_limits();
    test_kill();
    if (chdir("..") == 0) (void)rmdir(folder);
    return test_result();
}
