/* The functions of geometry/data/view.h for beams, on one box or point. lanes.inl has them on several. */
#include "geometry/data/beams/data.h"

#ifndef BEAMS_LANE
#define BEAMS_LANE(x, lane) ((void)(lane), (x))
#define BEAMS_BITS(mask) ((unsigned int)(mask)) /* a bit for each lane */
#define BEAMS_FIRST(bits) 0                     /* the lane of the lowest bit */
#define BEAMS_ONLY(lane) 1                      /* the mask of that lane */
#define BEAMS_CLIMB SVNA_INLINE                 /* A call would take the search out of a GPU's registers. */
#define BEAMS_WHOLE(x) ((SV(real))(int)(x))
#define BEAMS_MIDDLE(bits) 0 /* the lane of some bit, if possible near the middle */
#define BEAMS_SHARES 0       /* whether there are other lanes */
#endif

#include "geometry/data/beams/bounds.inl"
