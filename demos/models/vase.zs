# A fluted vase that twists as it rises. Millimetres. It prints without supports.
param height = 120
param radius = 32 # to the crests of the flutes; the belly is 27% more
param flutes = 9
param turn = 100° # from foot to lip
param wall = 2.4

box: -1.4radius:1.4radius, -1.4radius:1.4radius, -1:height + 1

# The section: a ring of lobes blended into a disc.
lobe = 0.62radius sin(pi/flutes)
section = smooth_union(circle(radius - lobe),
                       repeat_polar(translate(circle(lobe), radius - lobe, 0), flutes), 0.7lobe)

# A size may depend on z: this one gives a belly, a neck and a flared lip.
swell = 1 + 0.27sin(5.9z/height - 0.35)
column = twist(scale(section, swell), turn/height)

# Hollow it while it is still too tall, and then cut it open.
intersection(shell(intersection(column, -z), wall), z - height)
