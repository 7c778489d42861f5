#include <stdio.h>

#include "cli/command.h"

const char about_zerosieve[] =
    "Finds every cell of a quadtree or octree that may hold a zero of a function f.\n"
    "Each cell that it throws away is proven empty, rounding errors included.\n";

const char about_models[] =
    "MODEL is a formula in x, y and z (in quotes), a .zs file of formula text, a .vm\n"
    "file, a mesh (.stl, .obj, .ply or .3mf), or - for standard input.\n"
    "Formula text may have lines such as param r = 1, box: -2:2, tolerance: 0.02,\n"
    "and level: 8 or cell: 0.1; options win over them.\n"
    "field('scan.vtk') in a formula is the grid of values in a legacy VTK file.\n"
    "With no box, every command but bound, bench and spirv looks for one.\n";

void print_overview(const command *const *commands) {
    printf("usage: zerosieve COMMAND MODEL [--box LO:HI] [options]\n\n%s\ncommands:\n", about_zerosieve);
    for (; *commands; commands++) printf("  %-7s %s\n", (*commands)->name, (*commands)->summary);
    printf("\n%s\nexamples:\n"
           "  zerosieve mesh \"hypot(hypot(x,y)-1,z)-0.25\" --box -1.5:1.5 -o torus.stl\n"
           "  zerosieve cells \"y^2 = x^3-x\" --box -2:2 --level 8 -o curve.png\n"
           "  zerosieve bound \"x*exp(-x)\" --box 0:1\n\n"
           "zerosieve COMMAND --help lists a command's options; zerosieve --version names\n"
           "the release; --man and --completion SHELL print a man page and a shell's script.\n"
           "Exit status: 0 done, 2 bad input or a limit, 1 any other failure.\n",
           about_models);
}

void print_help(const command *c) {
    printf("usage: zerosieve %s %s\n\n%s\n", c->name, c->usage, c->details);
    if (c->bit != FOR_DEVICES) puts(about_models);
    puts("options:");
    for (const option *o = NULL; (o = next_option(c, o));) {
        if (!(o->commands & c->bit)) continue;
        char form[40];
        const bool has_letter = o->alias && o->alias[1] != '-';
        (void)snprintf(form, sizeof form, "%s%s%s %s", has_letter ? o->alias : "", has_letter ? ", " : "",
                       o->name, o->value ? o->value : "");
        printf("  %-19s %s\n", form, o->help);
    }
    printf("\nexamples:\n%s", c->examples);
}
