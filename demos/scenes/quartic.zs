# A hollow solid: cusvna's octree benchmark. The volume is from samples, good to about 0.1%.
# volume: 278.98
# euler: 4
# parts: 2
box: -5:5
(x-2)^2*(x+2)^2+(y-2)^2*(y+2)^2+(z-2)^2*(z+2)^2+x^2*y^2+x^2*z^2+y^2*z^2+6*x*y*z-10*(x^2+y^2+z^2)+22
