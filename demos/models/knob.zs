# A knob for a potentiometer with a D-shaped shaft: a skirt, finger grooves, a dished top and a pointer.
# Millimetres.
param radius = 13
param height = 17
param grooves = 14
param shaft = 6.1 # diameter
param flat = 4.6  # across the shaft, from its flat side

box: -1.4radius:1.4radius, -1.4radius:1.4radius, -1:height + 1

# The profile crosses the axis, so that the axis is not on its outline.
skirt = 1.3radius
profile = polygon(-skirt, 0, skirt, 0, skirt, 1.5, radius, 4, 0.88radius, height, -skirt, height)
blank = revolve(profile)

girth = 2.2radius/grooves
groove = capsule_between(girth, radius + 0.55girth, 0, 4 + 1.5girth, 0.88radius + 0.3girth, 0, height)
dish = translate(sphere(3radius), 0, 0, height + 3radius - 1)
grip = smooth_difference(blank, rotate(repeat_polar(groove, grooves), pi/grooves), dish, 0.8)

pointer = capsule_between(0.7, 0.25radius, 0, height - 0.9, radius, 0, height)
socket = extrude(intersection(circle(shaft/2), plane(-1, 0, 0, flat - shaft/2)), 2(height - 4))
difference(grip, pointer, socket)
