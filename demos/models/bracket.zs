# An angle bracket with a filleted corner, a rib, countersunk holes and two slots. Millimetres.
# It prints as it stands, on its foot.
param leg = 50    # length of each leg
param width = 40
param wall = 5
param screw = 4.5 # diameter of the holes
param fillet = 4  # radius in the corner

box: -1:leg + 1, -width/2 - 1:width/2 + 1, -1:leg + 1

# One leg: a plate from x = 0 to x = leg, with round corners at its far end.
corner = width/5
outline = intersection(offset(rectangle(2(leg - corner), width - 2corner), corner), -x)
foot = translate(extrude(outline, wall), 0, 0, wall/2)
# The other is its mirror image in the plane x = z.
upright(part) = mirror(part, 1, 0, -1)

# A bar along the inner corner, less a rod.
bend_at = wall + fillet
cove = difference(translate(box(bend_at, width, bend_at), bend_at/2, 0, bend_at/2),
                  translate(rotate_x(circle(fillet), 90°), bend_at, 0, bend_at))

reach = 0.7leg
rib = rotate_x(extrude(polygon(1, 1, reach, 1, reach, wall - 1, wall - 1, reach, 1, reach), 0.8wall), 90°)
body = smooth_union(union(foot, upright(foot), cove), rib, 0.4wall)

# Cutters reach past the faces that they open.
sunk_hole = union(cylinder(screw/2, 4wall), translate(cone(0, 1.25screw, 1.25screw), 0, 0, wall - 0.375screw))
slot = rounded_box(0.24leg + screw, screw, 6wall, screw/2)
pair(cutter, along) = repeat_linear(translate(cutter, along, -0.3width), 2, 0, 0.6width)

intersection(difference(body, pair(sunk_hole, 0.4leg), pair(sunk_hole, 0.8leg), upright(pair(slot, 0.62leg))),
             -x, -z)
