/* Direct callbacks, for functions that cannot be traced: data look-ups, loops that depend on values.
 *
 * The function gets the coordinates of a cell as svna forms or intervals and returns an enclosure of f
 * there; the engine's guarantee is then as good as that enclosure. A point is a cell of zero width, and
 * an axis past the dimension is zero. It is called from several threads at once, and at times for cells whose
 * result is not used; the range of each argument always lies within the box. */
#ifndef ZEROSIEVE_DIRECT_H
#define ZEROSIEVE_DIRECT_H

#include "svna/svna.h"
#include "zerosieve/model.h"

#if SVNA_SYMBOLS != 3
#error "direct callbacks take forms in three symbols: leave SVNA_SYMBOLS at its default"
#endif

typedef struct zs_direct {
    uint32_t initialised;
    int dimension;          /* 1, 2 or 3 */
    zs_forms forms;         /* with precision, names the type that the function works in */
    zs_precision precision; /* f32 or f64 */
    zs_rounding rounding;   /* by default, the SVNA_ROUNDING of the file that fills this in */
    void *user;
    /* For the CPU: set the one member that has that type, or none for a GPU-only model. */
    svna_f32_af1 (*f32_af1)(svna_f32_af1 x, svna_f32_af1 y, svna_f32_af1 z, void *user);
    svna_f64_af1 (*f64_af1)(svna_f64_af1 x, svna_f64_af1 y, svna_f64_af1 z, void *user);
    svna_f32_interval (*f32_interval)(svna_f32_interval x, svna_f32_interval y, svna_f32_interval z,
                                      void *user);
    svna_f64_interval (*f64_interval)(svna_f64_interval x, svna_f64_interval y, svna_f64_interval z,
                                      void *user);
    /* For the GPU, or NULL: CUDA source that defines, for that type T and with svna already included,
     *     __device__ T zs_direct_function(T x, T y, T z, void *user)
     * Its user is cuda_user, which may point to device memory. */
    const char *cuda_source;
    void *cuda_user;
} zs_direct;

static inline zs_direct zs_default_direct(void) {
    zs_direct direct = {ZS_INITIALISED,
                        3,
                        ZS_FORMS_AF1,
                        ZS_PRECISION_F32,
                        (zs_rounding)SVNA_ROUNDING,
                        NULL,
                        NULL,
                        NULL,
                        NULL,
                        NULL,
                        NULL,
                        NULL};
    return direct;
}

/* Copies *direct and the CUDA source; user and cuda_user must outlive the model. Engines work in the
 * model's forms and rounding whatever their options say, and asking for another precision, or for a device
 * that it has no function for, gives ZS_UNSUPPORTED. Release *out with zs_model_destroy. */
ZS_API zs_status zs_model_direct(zs_model **out, const zs_direct *direct);

#endif
