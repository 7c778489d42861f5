/* f at points. */

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const double *__restrict__ points, uint64_t count, double *__restrict__ values) {
    const uint64_t point = zs_thread_index();
    if (point >= count) return;
    zs_inputs in;
#pragma unroll
    for (int axis = 0; axis < ZS_DIMENSION; axis++)
        in[axis][0] = ZS_KIND(_from)(SV(af1_number)((SV(real))points[point * ZS_DIMENSION + axis]));
    zs_evaluate(zs_whole_program(), in, [&](int, const zs_number &f) { values[point] = ZS_KIND(_value)(f); });
}
