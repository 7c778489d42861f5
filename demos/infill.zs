# Hollows the mesh part.stl, fills it with a gyroid that thickens towards the base, and engraves a label on top.
# Lengths are in millimetres. The file is looked for beside this one, or in the current folder if this is read
# from standard input.
param wall = 1.6
param period = 9
param top = 10     # the height of the face that gets the label
param cut_away = 0 # 1 removes a corner, to show the inside

part = mesh("part.stl")
thickness = 1.3 - 0.05z
k = 2pi/period
sheet = |sin(k x)cos(k y) + sin(k y)cos(k z) + sin(k z)cos(k x)|/(1.5k) - thickness/2
filled = union(shell(part, wall), intersection(part, sheet))
label = translate(extrude(text("M20", 9), wall), -4, 7, top)
difference(filled, label, intersection(-x - 8, y + 1, -z - 100(2cut_away - 1)))
