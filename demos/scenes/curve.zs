# A plane curve: cusvna's quadtree benchmark.
box: -2:2
x^2+y^2+x*y-(x*y)^2/2-1/4
