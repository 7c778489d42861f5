# A heat sink: a plate with tapered fins. Millimetres.
# Its underside lies in the box's face zmin, so that a solution can heat it there.
param width = 48   # across the fins
param length = 40
param height = 24
param plate = 4    # thickness
param fins = 9
param root = 2     # thickness of a fin at the plate
param tip = 1.2

box: -width/2 - 1:width/2 + 1, -length/2 - 1:length/2 + 1, 0:height + 1
cell: 0.4       # for solutions
tolerance: 0.02 # for meshes

pitch = (width - root)/(fins - 1)
thickness = root + (tip - root)(z - plate)/(height - plate)
row = abs(remainder(x + (width - root)/2, pitch)) - thickness/2
outline = rectangle(width, length)

intersection(smooth_union(z - plate, row, 0.5), outline, z - height, -z)
