#include "render/rays/cuda/develop.h"

namespace {

enum { ACROSS = 32, DOWN = 8 };

template <bool AIMS> __global__ void __launch_bounds__(ACROSS *DOWN) each_pixel(const zs_film film) {
    const int x = blockIdx.x * ACROSS + threadIdx.x, y = blockIdx.y * DOWN + threadIdx.y;
    if (x >= film.view.width || y >= film.view.height) return;
    if (AIMS)
        zs_film_aim(&film, x, y);
    else
        zs_film_develop(&film, x, y);
}

template <bool AIMS> int launch(cudaStream_t stream, const zs_film *film) {
    const dim3 blocks((film->view.width + ACROSS - 1) / ACROSS, (film->view.height + DOWN - 1) / DOWN);
    each_pixel<AIMS><<<blocks, dim3(ACROSS, DOWN), 0, stream>>>(*film);
    return cudaGetLastError();
}

} // namespace

int zs_film_load_kernels(void) {
    cudaFuncAttributes attributes;
    const cudaError_t error = cudaFuncGetAttributes(&attributes, each_pixel<true>);
    return error == cudaSuccess ? cudaFuncGetAttributes(&attributes, each_pixel<false>) : error;
}

int zs_film_aim_all(cudaStream_t stream, const zs_film *film) {
    return launch<true>(stream, film);
}

int zs_film_develop_all(cudaStream_t stream, const zs_film *film) {
    return launch<false>(stream, film);
}
