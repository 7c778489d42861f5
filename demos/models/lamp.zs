# A lamp shade: a globe of gyroid sheet between a solid foot and a rim. Millimetres.
param radius = 50
param depth = 8   # of the lattice
param period = 20
param sheet = 1.6 # its least thickness

height = 1.4radius
box: -radius - 1:radius + 1, -radius - 1:radius + 1, -height/2 - 1:height/2 + 1

# With a diagonal of its cube upright, the sheet has threefold symmetry about z.
pattern = rotate(gyroid(period, sheet), acos(1/√3), 1, -1, 0)

# The last 4 mm at each end are solid.
bands = height/2 - 4 - |z|
globe = smooth_intersection(shell(sphere(radius), depth), smooth_union(pattern, bands, 1.5), 0.6)
extrude(globe, height)
