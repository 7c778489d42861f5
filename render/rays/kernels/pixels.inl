/* The kernels that run over the framebuffer. Each work item is a pixel, numbered row by row. */
#include "render/rays/kernels/shade.h"

ZS_KERNEL(aim_shadows, zs_framebuffer) {
    zs_start_shadow_ray(job, (int)item % job->view.width, (int)item / job->view.width);
}

ZS_KERNEL(shade_pixels, zs_framebuffer) {
    zs_add_pixel_sample(job, (int)item % job->view.width, (int)item / job->view.width);
}
