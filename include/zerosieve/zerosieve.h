/* zerosieve: the cells of a quadtree or octree that may hold a zero of f, and what is built on them.
 * Direct callbacks over svna forms have a header of their own, <zerosieve/direct.h>. */
#ifndef ZEROSIEVE_ZEROSIEVE_H
#define ZEROSIEVE_ZEROSIEVE_H

#include "zerosieve/beams.h"
#include "zerosieve/blobs.h"
#include "zerosieve/contour.h"
#include "zerosieve/core.h"
#include "zerosieve/data.h"
#include "zerosieve/devices.h"
#include "zerosieve/engine.h"
#include "zerosieve/explain.h"
#include "zerosieve/expr.h"
#include "zerosieve/field.h"
#include "zerosieve/files.h"
#include "zerosieve/find_box.h"
#include "zerosieve/loading.h"
#include "zerosieve/measure.h"
#include "zerosieve/mesh.h"
#include "zerosieve/mesh_distance.h"
#include "zerosieve/model.h"
#include "zerosieve/network.h"
#include "zerosieve/outlines.h"
#include "zerosieve/picture.h"
#include "zerosieve/plot.h"
#include "zerosieve/render.h"
#include "zerosieve/roots.h"
#include "zerosieve/shader.h"
#include "zerosieve/shapes.h"
#include "zerosieve/solve.h"
#include "zerosieve/team.h"

#endif
