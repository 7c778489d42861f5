/* svna alone, inside a CUDA kernel of your own: proven bounds on the volume of a torus.
 *
 *     nvcc -std=c++17 -I. demos/svna_kernel.cu && ./a.out
 *
 * Each thread encloses f over one cell of a grid. Cells proven inside give a lower bound on the volume, and
 * cells not proven outside an upper one. Exits with 77 where there is no GPU. */
#include "svna/svna.hpp"

#include <stdio.h>
#include <stdlib.h>

constexpr int SIDE = 256; /* cells along each axis of [-1, 1]^3; a power of two, so their ends are exact */
constexpr double MAJOR = 0.7, MINOR = 0.2;

struct tally {
    unsigned int inside, undecided;
};

static __device__ svna::f32_af1 coordinate(int axis, unsigned int index) {
    const float width = 2.0f / SIDE, lo = (float)index * width - 1;
    return svna_f32_af1_variable(axis, svna_f32_interval_of(lo, lo + width));
}

static __global__ void classify(tally *cells) {
    const auto x = coordinate(0, threadIdx.x), y = coordinate(1, blockIdx.x), z = coordinate(2, blockIdx.y);
    const auto f = svna::hypot(svna::hypot(x, y) - MAJOR, z) - MINOR;
    if (svna::is_inside(f)) {
        atomicAdd(&cells->inside, 1);
    } else if (!svna::is_outside(f)) {
        atomicAdd(&cells->undecided, 1);
    }
}

static void require(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    exit(1);
}

int main() {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || !devices) {
        puts("skipped: no GPU");
        return 77;
    }
    tally cells = {0, 0}, *on_device = nullptr;
    require(cudaMalloc(&on_device, sizeof cells));
    require(cudaMemset(on_device, 0, sizeof cells));
    classify<<<dim3(SIDE, SIDE), SIDE>>>(on_device);
    require(cudaGetLastError());
    require(cudaMemcpy(&cells, on_device, sizeof cells, cudaMemcpyDeviceToHost));
    require(cudaFree(on_device));

    const double cell = 8.0 / SIDE / SIDE / SIDE, pi = 3.141592653589793;
    const double lo = cells.inside * cell, hi = (cells.inside + cells.undecided) * cell;
    const double exact = 2 * pi * pi * MAJOR * MINOR * MINOR;
    printf("The volume is from %.9g to %.9g; 2 pi^2 R r^2 is %.9g.\n", lo, hi, exact);
    return lo <= exact && exact <= hi && hi - lo < exact / 4 ? 0 : 1;
}
