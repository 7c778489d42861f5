cell: 0.1; box: -(0.1)^-2:e
x
