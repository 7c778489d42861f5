/* The plain kernels of a picture. An item is a pixel, counted row by row. */
#include "render/rays/kernels/film.h"

ZS_KERNEL(aim_shadows, zs_film) {
    zs_film_aim(job, (int)item % job->view.width, (int)item / job->view.width);
}

ZS_KERNEL(shade_pixels, zs_film) {
    zs_film_develop(job, (int)item % job->view.width, (int)item / job->view.width);
}
