/* Functions of space that are given by data, such as the distance to a mesh. One never changes, so threads
 * and models may share it. */
#ifndef ZEROSIEVE_DATA_H
#define ZEROSIEVE_DATA_H

#include "zerosieve/core.h"
#include "zerosieve/expr.h"

typedef struct zs_data zs_data;

/* Models that use the data keep it alive, so this may come before or after zs_model_destroy. */
ZS_API void zs_data_destroy(zs_data *data);

/* In a traced callback, as the calls of zerosieve/expr.h: the function's value at (x, y, z). */
ZS_API zs_expr zs_data_at(const zs_data *data, zs_expr x, zs_expr y, zs_expr z);

#ifndef __cplusplus
#define zs_data_at(data, x, y, z) zs_data_at(data, ZS_LIFT(x), ZS_LIFT(y), ZS_LIFT(z))
#endif

#endif
