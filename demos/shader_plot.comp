// Plots a model's zeros in the plane z = 0, for x and y from -2 to 2. A pixel is dark unless it is proven to
// hold no zero, so no part of the curve is missed, however thin it is. shader_plot.c runs this.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "zerosieve.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Picture { uint pixels[]; };

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy, size = gl_NumWorkGroups.xy * gl_WorkGroupSize.xy;
    // The size is a power of two, so these corners are exact, and the pixels leave no gaps.
    vec2 side = 4.0 / vec2(size), lo = vec2(pixel.x, size.y - 1 - pixel.y) * side - 2.0;
    svna_f32_interval f = zs_enclose(vec3(lo, 0.0), vec3(lo + side, 0.0));

    vec3 colour = svna_is_outside(f) ? vec3(1.0) : svna_is_inside(f) ? vec3(0.6, 0.8, 1.0) : vec3(0.1);
    pixels[pixel.y * size.x + pixel.x] = packUnorm4x8(vec4(colour, 1.0));
}
