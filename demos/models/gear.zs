# A herringbone gear with involute teeth, a keyed bore and a ring of holes. Millimetres.
# Two of one module run together if one is turned over, with their pitch circles touching.
param teeth = 24 # 12 or more
param module = 2
param thickness = 12
param helix = 30°
param pressure = 20°
param backlash = 0.1
param bore = 8

# The radii of its circles.
pitch = module teeth/2
tip = pitch + module
root = pitch - 1.25module
base = pitch cos(pressure)

box: -tip - 1:tip + 1, -tip - 1:tip + 1, -thickness/2 - 1:thickness/2 + 1

# Half the angle that a tooth spans at the radius r. Its flank is the involute of the base circle.
involute(angle) = tan(angle) - angle
roll(r) = sqrt(max((r/base)^2 - 1, 0))
half_angle(r) = (pi module/4 - backlash/2)/pitch + involute(pressure) - (roll(r) - atan(roll(r)))

# Any formula can be repeated. This one measures from the middle of the nearest tooth.
across = repeat_polar(max(|y|, -x), teeth)
r = hypot(x, y)
spokes = across - r sin(half_angle(r))
outline = intersection(smooth_union(circle(root), spokes, 0.3module), circle(tip))

# An angle that grows with |z| twists the two halves opposite ways.
wheel = extrude(rotate(outline, |z| tan(helix)/pitch), thickness)

hub = bore/2 + 3
rim = root - 1.5module
shaft = union(circle(bore/2), translate(rectangle(bore/3, bore/4), bore/2, 0))
# With room for a radius of less than 1.5 there are no holes: the radius is then negative.
room = min((rim - hub)/2, (hub + rim)/5)
hole = translate(r - |room| sign(room - 1.5), (hub + rim)/2, 0)
difference(wheel, shaft, repeat_polar(hole, 6))
