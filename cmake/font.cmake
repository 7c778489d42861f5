# The text of plots is drawn by stb_truetype in DejaVu Sans. Both are built into the library, so it needs neither
# when it runs. That font is also the default of the shape `text`.

option(ZS_PLOT_TEXT "Build a font into the library, for the text of plots in PNG" ON)
find_path(ZS_STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb DOC "The folder of stb_truetype.h")
find_file(ZS_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu truetype dejavu dejavu-sans-fonts TTF DOC "The TrueType font of plots")
set(ZS_HAVE_FONT OFF)
if(ZS_PLOT_TEXT AND ZS_STB_INCLUDE_DIR AND ZS_FONT)
  set(ZS_HAVE_FONT ON)
  zs_embed(zs_objects zs_font_file "${ZS_FONT}")
  set_source_files_properties(render/plot/font.c PROPERTIES COMPILE_DEFINITIONS ZS_HAVE_FONT
                              COMPILE_OPTIONS "-isystem;${ZS_STB_INCLUDE_DIR}")
  file(SIZE "${ZS_FONT}" font_bytes)
  set_source_files_properties(geometry/read/outlines/text.c PROPERTIES COMPILE_DEFINITIONS ZS_FONT_BYTES=${font_bytes})
elseif(ZS_PLOT_TEXT)
  message(WARNING "stb_truetype.h or DejaVuSans.ttf was not found (Debian: libstb-dev, fonts-dejavu-core). "
                  "Plots with axes can then be written as SVG, but not as PNG, and the shape text needs a font file.")
endif()
